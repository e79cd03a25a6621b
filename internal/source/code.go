package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// What can be told of Python and C from the text alone, before any of it is compiled.
var (
	pythonNoise = regexp.MustCompile(`#.*|(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	cNoise      = regexp.MustCompile(`(?m)//.*|(?s:/\*.*?\*/)|^[ \t]*#(?:.*\\\n)*.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	// A line of only these compiles to nothing.
	inert      = regexp.MustCompile(`^(?:[\s(){}\[\],:;]|\b(?:else|finally|do)\b|\b(?:global|nonlocal)\b.*)*$`)
	callTokens = regexp.MustCompile(`([\pL_][\pL\pN_]*)?\s*\(|\)`)
)

// isPython takes a file with no extension for a script.
func isPython(path string) bool { return filepath.Ext(path) == ".py" || filepath.Ext(path) == "" }

// codeLines gives a text's lines without their comments, strings and preprocessor directives.
func codeLines(text, path string) []string {
	noise := cNoise
	if isPython(path) {
		noise = pythonNoise
	}
	code := noise.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat("\n", strings.Count(found, "\n")) })
	return strings.Split(code, "\n")
}

// StatementLines says of each line, from the first, whether it looks like one that runs. In C, that is only within braces.
func StatementLines(text, path string) []bool {
	lines := codeLines(text, path)
	runs := make([]bool, len(lines))
	depth := 0
	for i, line := range lines {
		runs[i] = !inert.MatchString(line) && (isPython(path) || depth > 0)
		depth += strings.Count(line, "{") - strings.Count(line, "}")
	}
	return runs
}

// CalledNames gives the names that are called on a line of a file, an argument's before the call that takes it.
// It reads the line alone, since a kernel may lie in a string.
func CalledNames(line, path string) (names []string) {
	var open []string
	for _, token := range callTokens.FindAllStringSubmatch(codeLines(line, path)[0], -1) {
		last := len(open) - 1
		switch {
		case token[0] != ")":
			open = append(open, token[1])
		case last >= 0:
			names, open = append(names, open[last]), open[:last]
		}
	}
	slices.Reverse(open) // these end on a later line
	return slices.DeleteFunc(append(names, open...), func(name string) bool { return name == "" })
}
