package origins

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// File is a kernel's file, a template, or a host with kernels in its strings.
type File struct {
	path, text string

	isParsed  bool
	host      host
	templates map[*literal]template
	functions []writtenFunction
	// fragments are the lines outside any function, which the host may splice into one.
	fragments []template
	calls     []call
}

// writtenFunction is a function as the user wrote it, from the line with its name.
type writtenFunction struct {
	name pattern
	body template
	// isOpen means that other strings hold the rest of it.
	isOpen bool
}

// NewFile does no work until the file is compared with a program.
func NewFile(path, text string) *File { return &File{path: path, text: text} }

func (f *File) isPython() bool {
	return filepath.Ext(f.path) == ".py" || strings.HasPrefix(f.text, "#!")
}

func (f *File) isC() bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"}, filepath.Ext(f.path))
}

var (
	kernelWord  = regexp.MustCompile(`(?i)\b(__kernel\b|kernel\s+void\b)`)
	replaceCall = regexp.MustCompile(`\.replace\(\s*["']([^"'\\\n]*\w[^"'\\\n]*)["']`)
	// endOfStatement allows for a comment.
	endOfStatement = regexp.MustCompile(`(?m)[;{]\s*(//.*|/\*.*)?$`)
)

func (f *File) parse() {
	if f.isParsed {
		return
	}
	f.isParsed, f.templates = true, map[*literal]template{}
	if f.isPython() || f.isC() {
		f.host = scanHost(f.text, f.isPython())
	}
	if f.isPython() {
		f.calls = f.findCalls()
	} else if !slices.ContainsFunc(f.host.literals, func(l *literal) bool { return kernelWord.MatchString(l.text()) }) {
		f.divide(wholeText(f.text))
	}
	for _, l := range f.host.literals {
		if strings.ContainsAny(l.text(), ";{") {
			f.divide(l)
		}
	}
}

// divide sorts a literal's lines into functions and fragments.
func (f *File) divide(l *literal) {
	t := f.template(l)
	next := 0
	for _, found := range functionsIn(t.texts()) {
		f.addFragments(l, t[min(next, found.first):found.first])
		f.functions = append(f.functions, writtenFunction{patternOf(found.name), t[found.first : found.last+1], found.isOpen})
		next = found.last + 1
	}
	f.addFragments(l, t[next:])
}

func (f *File) addFragments(l *literal, lines template) {
	isCode := func(line templateLine) bool { return strings.ContainsAny(line.text, ";{") }
	if slices.ContainsFunc(lines, isCode) && !f.isSnippet(l) {
		f.fragments = append(f.fragments, lines)
	}
}

func (f *File) template(l *literal) template {
	if f.templates[l] == nil {
		f.templates[l] = newTemplate(l, f.host.replaced)
	}
	return f.templates[l]
}

// HasKernelTextOn reports whether a line of a host is a kernel's, and no statement of the host's own.
func (f *File) HasKernelTextOn(number int) bool {
	f.parse()
	if f.host.statements[number] {
		return false
	}
	return slices.ContainsFunc(f.host.literals, func(l *literal) bool {
		return l.covers(number) && f.isKernelText(l, number)
	})
}

func (f *File) isKernelText(l *literal, number int) bool {
	text := l.text()
	switch {
	case f.isSnippet(l):
		return true
	case number == l.firstLine && !l.opensLine: // the host's own code comes first
		return false
	case len(f.calls) > 0 && strings.Contains(text, "[i]"): // it may reach pyopencl through a helper
		return true
	}
	return kernelWord.MatchString(text) || endOfStatement.MatchString(text)
}
