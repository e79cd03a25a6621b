package engine

import (
	"errors"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// fillIn replaces each {expression} in a message. A doubled brace stands for one.
func fillIn(message string, top Frame) string {
	var filled strings.Builder
	for message != "" {
		switch end := closingBrace(message); {
		case strings.HasPrefix(message, "{{"), strings.HasPrefix(message, "}}"):
			filled.WriteByte(message[0])
			message = message[2:]
		case end > 0:
			filled.WriteString(logText(message[1:end], top))
			message = message[end+1:]
		default:
			filled.WriteByte(message[0])
			message = message[1:]
		}
	}
	return filled.String()
}

// closingBrace finds the end of an expression that a text begins with, or gives 0.
func closingBrace(text string) int {
	var quote byte
	for i := 1; text[0] == '{' && i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '}':
			return i
		}
	}
	return 0
}

func logText(expression string, top Frame) string {
	const width = 2000
	err := errors.New("there are no variables here")
	if top.Scopes != nil {
		result, failure := top.Language(types.Inline{}, expression, top.Variables())
		if err = failure; err == nil {
			return types.Printable(numba.Str(result.Value, width))
		}
	}
	return types.Summary(types.Unavailable{Reason: err.Error()}, types.Style{})
}
