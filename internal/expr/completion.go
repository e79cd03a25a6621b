package expr

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// Word is a name that can be written at some place.
type Word struct {
	Text string
	// Kind is the protocol's word for it: variable, field, property, method, function, module or keyword.
	Kind string
}

// Words gives some names a kind.
func Words(kind string, names ...string) []Word {
	words := make([]Word, len(names))
	for i, name := range names {
		words[i] = Word{name, kind}
	}
	return words
}

// FieldWords lists the fields that an operator reaches.
func FieldWords(value types.Value, operator string) (words []Word) {
	if composite, ok := value.(types.Composite); ok {
		for _, field := range composite.Fields() {
			if field.Access == operator+field.Name || operator == "." && field.Access == field.Name {
				words = append(words, Word{field.Name, "field"})
			}
		}
	}
	return words
}

var unfinished = regexp.MustCompile(`(\.|->)?\s*([\pL\pN\pM_]*)$`)

// Complete lists the words that the end of some text may be the start of, and gives that start.
func Complete(language Language, text string, variables []types.Field) (words []Word, typed string) {
	if len(text) > MaxLength {
		return nil, ""
	}
	match := unfinished.FindStringSubmatch(text)
	operator, typed, owner := match[1], match[2], ""
	if operator == "" {
		for _, variable := range variables {
			words = append(words, Word{variable.Name, "variable"})
		}
	} else if owner = lastOperand(text[:len(text)-len(match[0])]); owner == "" {
		return nil, typed
	}
	if result, err := language(impatient{}, owner, variables); result.Members != nil && (err == nil || owner == "") {
		words = append(words, result.Members(operator)...)
	}
	words = slices.DeleteFunc(words, func(word Word) bool { return !strings.HasPrefix(word.Text, typed) })
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(a.Text, b.Text) })
	return slices.CompactFunc(words, func(a, b Word) bool { return a.Text == b.Text }), typed
}

// lastOperand gives the name or the brackets at the end of some text, with its members, indexes and calls.
func lastOperand(text string) string {
	tokens, _ := Scan(text) // the length has been checked
	starts := []int{0}      // of the last operand at each level of brackets
	for previous := (Token{}); tokens.Next.Kind != End; previous = tokens.Take() {
		next, offset := tokens.Next, len(text)-len(tokens.rest)-len(tokens.Next.Text)
		followsOperand := previous.Kind == Name && !isOperatorWord(previous.Text) || previous.Text == ")" || previous.Text == "]"
		switch last := len(starts) - 1; {
		case next.Text == "(" || next.Text == "[":
			if !followsOperand {
				starts[last] = offset
			}
			starts = append(starts, offset+1)
		case next.Text == ")" || next.Text == "]":
			starts = starts[:max(last, 1)]
		case next.Text != "." && next.Text != "->" && previous.Text != "." && previous.Text != "->":
			starts[last] = offset
		}
	}
	return text[starts[len(starts)-1]:]
}

func isOperatorWord(word string) bool {
	return slices.Contains([]string{"and", "or", "not", "if", "else", "in", "is"}, word)
}

// impatient refuses long work, which no key press should start.
type impatient struct{}

func (impatient) Run(string, func(context.Context, func(float64)) error) error {
	return errors.New("too long to do while typing")
}
