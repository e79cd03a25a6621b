package clc

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dap-numba/dap-numba/internal/expr"
)

type token struct {
	expr.Token
	// hidden names the macros that the token came out of, which it must not start again.
	hidden []string
}

func (t token) is(symbol string) bool { return t.Kind == expr.Symbol && t.Text == symbol }

// doubled are C's symbols that the shared scanner takes for two.
var doubled = []string{"##", "++", "--"}

func split(text string) ([]token, error) {
	scanner, err := expr.Scan(text)
	if err != nil {
		return nil, err
	}
	var tokens []token
	for scanner.Next.Kind != expr.End {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		scanner.Split("**")
		next := scanner.Take()
		if len(text) >= 2 && slices.Contains(doubled, text[:2]) {
			next.Text += scanner.Take().Text
		}
		text = text[len(next.Text):]
		tokens = append(tokens, token{Token: next})
	}
	return tokens, nil
}
