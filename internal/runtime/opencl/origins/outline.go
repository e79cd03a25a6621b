package origins

import (
	"slices"
	"strings"
)

// function is a definition among some lines of OpenCL C.
type function struct {
	name        string
	first, last int // the indexes of the lines with its name and its closing brace
	parameters  string
	isOpen      bool // the lines end before it does
}

// notFunctions are the other words that a parenthesis and a brace may follow.
var notFunctions = []string{"", "if", "for", "while", "switch", "__attribute__", "__attribute"}

func isWordByte(c byte) bool {
	return c == '_' || c == hole[0] || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// outline follows the brackets of a program.
type outline struct {
	functions           []function
	current             function
	word                string // the last one
	braces, parentheses int
	inComment           bool
	inParameters        bool
	branches            []int // the braces that were open at each #if
}

func functionsIn(lines []string) []function {
	var o outline
	inDirective := false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if !inDirective && !o.inComment && strings.HasPrefix(line, "#") {
			inDirective = true
			o.directive(strings.TrimSpace(line[1:]))
		}
		if !inDirective {
			o.read(line, i)
		}
		inDirective = inDirective && strings.HasSuffix(line, `\`)
	}
	if o.current.name != "" && o.current.isOpen {
		o.current.last = len(lines) - 1
		o.functions = append(o.functions, o.current)
	}
	return o.functions
}

// directive lets each branch open the same brace.
func (o *outline) directive(text string) {
	last := len(o.branches) - 1
	switch {
	case strings.HasPrefix(text, "if"):
		o.branches = append(o.branches, o.braces)
	case last >= 0 && strings.HasPrefix(text, "el"):
		o.braces = o.branches[last]
	case last >= 0 && strings.HasPrefix(text, "endif"):
		o.branches = o.branches[:last]
	}
}

func (o *outline) read(line string, index int) {
	for line != "" {
		length := 1
		switch c := line[0]; {
		case o.inComment:
			_, rest, ends := strings.Cut(line, "*/")
			line, o.inComment = rest, !ends
			continue
		case strings.HasPrefix(line, "//"):
			return
		case strings.HasPrefix(line, "/*"):
			line, o.inComment = line[2:], true
			continue
		case c == '"' || c == '\'':
			length = min(len(line), strings.IndexByte(line[1:], c)+2)
		case isWordByte(c):
			for length < len(line) && isWordByte(line[length]) {
				length++
			}
			o.word = line[:length]
		case c != ' ' && c != '\t':
			o.punctuation(c, index)
			o.word = ""
		}
		if o.inParameters {
			o.current.parameters += line[:length]
		}
		line = line[length:]
	}
}

func (o *outline) punctuation(c byte, index int) {
	isOutermost := o.braces == 0 && o.parentheses == 0
	switch c {
	case '(':
		if isOutermost && !slices.Contains(notFunctions, o.word) {
			o.current, o.inParameters = function{name: o.word, first: index}, true
		}
		o.parentheses++
	case ')':
		o.parentheses = max(o.parentheses-1, 0)
		o.inParameters = o.inParameters && o.parentheses > 0
	case ';', '=':
		if isOutermost {
			o.current = function{}
		}
	case '{':
		o.braces++
		o.current.isOpen, o.parentheses, o.inParameters = true, 0, false
	case '}':
		o.braces, o.parentheses = max(o.braces-1, 0), 0
		if o.braces > 0 {
			return
		}
		if o.current.name != "" {
			o.current.last, o.current.isOpen = index, false
			o.functions = append(o.functions, o.current)
		}
		o.current = function{}
	}
}
