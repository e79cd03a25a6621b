package expr

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a class of token.
type Kind int

// The kinds of token.
const (
	End Kind = iota
	Name
	Number
	String // with its quotes and escapes
	Symbol
)

// Token is a word of an expression.
type Token struct {
	Kind Kind
	Text string
}

var patterns = []struct {
	kind    Kind
	pattern *regexp.Regexp
}{
	{Name, regexp.MustCompile(`^[\pL\p{Nl}_][\pL\pN\pM_]*`)},
	{Number, regexp.MustCompile(`^(?:0[xX](?:[pP][+-]|[0-9A-Za-z_.])*|\.?[0-9](?:[eE][+-]|[0-9A-Za-z_.])*)`)},
	{String, regexp.MustCompile(`^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`)},
	{Symbol, regexp.MustCompile(`^(?:\.\.\.|->|\*\*|//|<<|>>|&&|\|\||[=!<>]=)`)},
}

// Tokens is a cursor over an expression, for a recursive-descent parser.
type Tokens struct {
	Next  Token
	rest  string
	depth int
}

// Scan starts reading an expression.
func Scan(text string) (*Tokens, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("an expression is limited to %d KiB", MaxLength>>10)
	}
	tokens := &Tokens{rest: text}
	tokens.Take()
	return tokens, nil
}

// SplitAssignment recognises "target = value". It spells out one such as "target += value".
func SplitAssignment(text string) (target, value string, ok bool) {
	tokens, err := Scan(text)
	depth := 0 // within brackets, = names an argument
	for previous := (Token{}); err == nil && tokens.Next.Kind != End; previous = tokens.Take() {
		depth += map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}[tokens.Next.Text]
		if depth > 0 || tokens.Next != (Token{Symbol, "="}) {
			continue
		}
		target = strings.TrimSpace(text[:len(text)-len(tokens.rest)-1])
		if previous.Kind == Symbol && previous.Text != "]" && previous.Text != ")" {
			return strings.TrimSpace(strings.TrimSuffix(target, previous.Text)), target + "(" + tokens.rest + ")", true
		}
		return target, tokens.rest, true
	}
	return "", "", false
}

// Take consumes the next token.
func (t *Tokens) Take() Token {
	taken := t.Next
	t.rest = strings.TrimLeftFunc(t.rest, unicode.IsSpace)
	t.Next = firstToken(t.rest)
	t.rest = t.rest[len(t.Next.Text):]
	return taken
}

func firstToken(text string) Token {
	if text == "" {
		return Token{}
	}
	for _, candidate := range patterns {
		if match := candidate.pattern.FindString(text); match != "" {
			return Token{candidate.kind, match}
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return Token{Symbol, text[:size]}
}

// Accept consumes the next token if it is the given symbol.
func (t *Tokens) Accept(symbol string) bool {
	if t.Next != (Token{Symbol, symbol}) {
		return false
	}
	t.Take()
	return true
}

// Split takes the next token for two if it is the given symbol, which the language lacks.
func (t *Tokens) Split(symbol string) {
	if t.Next == (Token{Symbol, symbol}) {
		t.Next.Text, t.rest = symbol[:1], symbol[1:]+t.rest
	}
}

// Expect consumes a symbol that must come next.
func (t *Tokens) Expect(symbol string) error {
	if !t.Accept(symbol) {
		return t.Unexpected()
	}
	return nil
}

// Unexpected is the error for a next token that fits nowhere.
func (t *Tokens) Unexpected() error {
	if t.Next.Kind == End {
		return fmt.Errorf("the expression is incomplete")
	}
	return fmt.Errorf("unexpected %q", t.Next.Text)
}

// Enter counts one level of nesting, until Leave.
func (t *Tokens) Enter() error {
	if t.depth++; t.depth > MaxDepth {
		return fmt.Errorf("an expression is limited to %d levels of nesting", MaxDepth)
	}
	return nil
}

// Leave undoes Enter.
func (t *Tokens) Leave() { t.depth-- }
