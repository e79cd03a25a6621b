package session

import "strings"

// fillIn replaces each {expression} in a message. A doubled brace stands for one.
func fillIn(message string, textOf func(expression string) string) string {
	var filled strings.Builder
	for message != "" {
		end := closingBrace(message)
		switch {
		case strings.HasPrefix(message, "{{"), strings.HasPrefix(message, "}}"):
			filled.WriteByte(message[0])
			message = message[2:]
		case end > 0:
			filled.WriteString(textOf(message[1:end]))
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
	if text[0] != '{' {
		return 0
	}
	var quote byte // of the string that the scan is in
	for i := 1; i < len(text); i++ {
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
