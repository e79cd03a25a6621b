package clc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// typeName is a built-in type, or a pointer to one.
type typeName struct {
	scalar   vectors.Scalar
	lanes    int
	alias    string
	isVoid   bool
	pointers int
}

func (t typeName) layout() (layout types.Type) {
	if !t.isVoid {
		layout = t.scalar.Type(t.lanes)
	}
	if integer, ok := layout.(types.IntType); ok && t.alias != "" {
		integer.Label = t.alias
		layout = integer
	}
	for range t.pointers {
		layout = c.PointerTo(layout)
	}
	return layout
}

var (
	aliases    = map[string]vectors.Scalar{"size_t": vectors.ULong, "uintptr_t": vectors.ULong, "ptrdiff_t": vectors.Long, "intptr_t": vectors.Long}
	qualifiers = []string{"const", "volatile", "restrict", "global", "local", "constant", "private"}
)

// builtinType recognises a name of one word.
func builtinType(word string) (typeName, bool) {
	if vector, ok := vectors.Parse(word); ok {
		return typeName{scalar: vectors.ScalarOf(vector.Element), lanes: vector.Lanes}, true
	}
	if vector, ok := vectors.Parse(word + "2"); ok {
		return typeName{scalar: vectors.ScalarOf(vector.Element), lanes: 1}, true
	}
	if scalar, ok := aliases[word]; ok {
		return typeName{scalar: scalar, lanes: 1, alias: word}, true
	}
	return typeName{scalar: vectors.Bool, lanes: 1, isVoid: word == "void"}, word == "bool" || word == "void"
}

func isQualifier(word string) bool {
	return slices.Contains(qualifiers, strings.TrimPrefix(word, "__"))
}

// startsType looks some tokens ahead. A variable of a C host may have any of these names.
func (p *parser) startsType(skipped int) bool {
	ahead := *p.Tokens
	for range skipped {
		ahead.Take()
	}
	word := ahead.Next.Text
	_, isVariable := types.Lookup(p.variables, word)
	_, isType := builtinType(word)
	return !isVariable && (isType || isQualifier(word) || word == "unsigned" || word == "signed")
}

// bracketedType takes a type in brackets, if one comes next.
func (p *parser) bracketedType() (name typeName, ok bool) {
	if p.Next.Text != "(" || !p.startsType(1) || !p.accept("(") {
		return name, false
	}
	var words []string
	pointers := 0
	for p.Split("**"); p.Next.Kind == expr.Name || p.Next.Text == "*"; p.Split("**") {
		switch word := p.Take().Text; {
		case word == "*":
			pointers++
		case !isQualifier(word):
			words = append(words, word)
		}
	}
	if name, ok = builtinType(oneWord(words)); !ok || pointers > expr.MaxDepth {
		p.err = fmt.Errorf("there is no type %.80s", strings.Join(words, " "))
	}
	name.pointers = pointers
	p.expect(")")
	return name, true
}

// oneWord turns a spelling such as "unsigned long int" into OpenCL's "ulong".
func oneWord(words []string) string {
	prefix, rest := "", slices.Clone(words)
	if slices.Contains(words, "unsigned") {
		prefix = "u"
	}
	rest = slices.DeleteFunc(rest, func(word string) bool { return word == "unsigned" || word == "signed" })
	if slices.Contains(rest, "long") || slices.Contains(rest, "short") {
		rest = slices.Compact(slices.DeleteFunc(rest, func(word string) bool { return word == "int" }))
	}
	if len(rest) == 0 && len(words) > 0 {
		return prefix + "int"
	}
	return prefix + strings.Join(rest, " ")
}

// measureType is sizeof or vec_step.
func measureType(measure string, layout types.Type) (types.Value, error) {
	if layout == nil {
		return nil, errors.New("its size is not known")
	}
	if measure == "sizeof" {
		return sizeValue(layout.Size()), nil
	}
	step := uint64(1)
	if vector, ok := layout.(vectors.Type); ok {
		step = vector.Size() / vector.Element.Size()
	}
	return vectors.Integer(vectors.Int, step).Value(), nil
}

func sizeValue(size uint64) types.Value {
	return typeName{scalar: vectors.ULong, lanes: 1, alias: "size_t"}.layout().At(vectors.Integer(vectors.ULong, size).Memory(), 0)
}
