// Package llvm reads as much of LLVM's text form as it takes to edit what Clang makes of OpenCL C.
// It leaves all else as it is. It knows the text of LLVM 15 and later, as LLVM itself prints it.
package llvm

import (
	"regexp"
	"strings"
)

// Module is a program.
type Module struct {
	// Types and Trailer are the lines before and after the globals and functions.
	Types, Trailer []string
	Globals        []Global
	Declarations   []string
	Functions      []*Function

	metadata    map[string]string
	nodes       map[string]*Node
	definitions map[string]string // of the named types
}

// Global is a variable or a constant.
type Global struct {
	Name, Text string
}

// Function is a definition. Its body is as it was printed.
type Function struct {
	Name, Header string
	Body         []string
}

// A name may need quotes.
const name = `(?:"[^"]*"|[-\w.$]+)`

// GlobalName and LocalName match a name with its sign.
var (
	GlobalName = regexp.MustCompile(`@` + name)
	LocalName  = regexp.MustCompile(`%` + name)
)

// Parse reads a module.
func Parse(text string) *Module {
	m := &Module{metadata: map[string]string{}, nodes: map[string]*Node{}, definitions: map[string]string{}}
	var open *Function
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case line == "" || line[0] == ';':
		case line == "}":
			open = nil
		case open != nil:
			open.Body = append(open.Body, line)
		case strings.HasPrefix(line, "define "):
			open = &Function{Name: GlobalName.FindString(line), Header: line}
			m.Functions = append(m.Functions, open)
		case strings.HasPrefix(line, "declare "):
			m.Declarations = append(m.Declarations, line)
		case line[0] == '@':
			m.Globals = append(m.Globals, Global{GlobalName.FindString(line), line})
		case line[0] == '!' || strings.HasPrefix(line, "attributes "):
			m.Trailer = append(m.Trailer, line)
			id, node, _ := strings.Cut(line, " = ")
			m.metadata[id] = node
		default:
			m.Types = append(m.Types, line)
			if name, definition, ok := strings.Cut(line, " = type "); ok {
				m.definitions[name] = definition
			}
		}
	}
	return m
}

func (m *Module) String() string {
	var text strings.Builder
	write := func(lines ...string) {
		for _, line := range lines {
			text.WriteString(line + "\n")
		}
	}
	write(m.Types...)
	for _, global := range m.Globals {
		write(global.Text)
	}
	write(m.Declarations...)
	for _, function := range m.Functions {
		write(function.Header)
		write(function.Body...)
		write("}")
	}
	write(m.Trailer...)
	return text.String()
}

var debugAttachment = regexp.MustCompile(`!dbg (!\d+)`)

// DebugOf gives the debug information attached to an instruction, a global or a function's header.
func (m *Module) DebugOf(line string) *Node {
	at := strings.LastIndex(line, "!dbg ")
	if at < 0 {
		return nil
	}
	if attached := debugAttachment.FindStringSubmatch(line[at:]); attached != nil {
		return m.Node(attached[1])
	}
	return nil
}

// Split cuts a list at the commas that are outside brackets and quotes.
func Split(list string) (parts []string) {
	depth, start, isQuoted := 0, 0, false
	for i := range len(list) {
		switch c := list[i]; {
		case c == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			parts = append(parts, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	if last := strings.TrimSpace(list[start:]); last != "" {
		parts = append(parts, last)
	}
	return parts
}

// Closing finds the round bracket that closes the one at an index, or else the end.
func Closing(text string, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

// Parameters gives each one's text, and where the list lies in the header.
func (f *Function) Parameters() (parameters []string, start, end int) {
	start = strings.Index(f.Header, f.Name+"(") + len(f.Name) + 1
	end = Closing(f.Header, start-1)
	return Split(f.Header[start:end]), start, end
}
