package clc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

var (
	aliases    = map[string]vectors.Scalar{"size_t": vectors.ULong, "uintptr_t": vectors.ULong, "ptrdiff_t": vectors.Long, "intptr_t": vectors.Long}
	qualifiers = []string{"const", "volatile", "restrict", "global", "local", "constant", "private", "generic"}
	// prefixes begin a name of several words.
	prefixes = []string{"unsigned", "signed", "struct", "union", "enum"}
)

// builtinType recognises a name of one word. The type of void is nil.
func builtinType(word string) (types.Type, bool) {
	if vector, ok := vectors.Parse(word); ok {
		return vector, true
	}
	if vector, ok := vectors.Parse(word + "2"); ok {
		return vector.Element, true
	}
	if scalar, ok := aliases[word]; ok {
		integer := scalar.Type(1).(types.IntType)
		integer.Label = word
		return integer, true
	}
	if word == "bool" {
		return vectors.Bool.Type(1), true
	}
	return nil, word == "void"
}

func isQualifier(word string) bool {
	return slices.Contains(qualifiers, strings.TrimPrefix(word, "__"))
}

// typeNamed looks at the language's names first. A host's own float4 is the exception.
func (p *parser) typeNamed(name string) (types.Type, bool) {
	builtin, isBuiltin := builtinType(name)
	if _, isVector := builtin.(vectors.Type); isBuiltin && !isVector {
		return builtin, true
	}
	if own, ok := p.program.Type(name); ok {
		return own, true
	}
	return builtin, isBuiltin
}

// startsBracketedType allows that a variable of a C host may have any of these names.
func (p *parser) startsBracketedType() bool {
	word := p.peek(1)
	if !p.peek(0).is("(") || word.Kind != expr.Name || p.isVariable(word.Text) {
		return false
	}
	_, isType := p.typeNamed(word.Text)
	return isType || isQualifier(word.Text) || slices.Contains(prefixes, word.Text)
}

func (p *parser) bracketedType() types.Type {
	p.expect("(")
	defer p.expect(")")
	var words []string
	pointers := 0
	for p.peek(0).Kind == expr.Name || p.peek(0).is("*") {
		switch word := p.take(); {
		case word == "*":
			pointers++
		case !isQualifier(word):
			words = append(words, word)
		}
	}
	named, ok := p.typeNamed(oneWord(words))
	if !ok || pointers > expr.MaxDepth {
		p.fail(fmt.Errorf("there is no type %.80s", strings.Join(words, " ")))
		return nil
	}
	for range pointers {
		named = c.PointerTo(named)
	}
	return p.arrayOf(named, 0)
}

// arrayOf takes any lengths that follow a type, as in float[4][4].
func (p *parser) arrayOf(element types.Type, rank int) types.Type {
	if element == nil || rank > expr.MaxDepth || !p.accept("[") {
		return element
	}
	text := p.take()
	p.expect("]")
	element = p.arrayOf(element, rank+1)
	length, err := strconv.ParseUint(text, 0, 63)
	if err != nil || length > math.MaxInt64/max(element.Size(), 1) {
		p.fail(fmt.Errorf("%.40s is not the length of an array", text))
		return element
	}
	return c.ArrayOf(element, int64(length))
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
