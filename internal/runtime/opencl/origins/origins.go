// Package origins finds where the lines of an OpenCL program were written.
//
// A runtime sees only the text that the host hands it. That may hold a whole file, a function from
// a string or a template, or a snippet that pyopencl has wrapped in a kernel. Each is recognised as
// a whole and never by a line or two, since unrelated kernels have many lines in common.
package origins

import (
	"slices"
	"strings"
)

// Origin is a line of a user's file.
type Origin struct {
	File string
	Line int
}

// Map relates the lines of a program, counted from 1, to their origins.
type Map struct {
	text   string
	keys   []string // for each line
	shown  []Origin // for each line; a generated one has no file
	copies map[Origin][]int
}

// Find compares a program with some files. Of two that fit equally well, the earlier wins.
func Find(program string, files []*File) *Map {
	lines := strings.Split(program, "\n")
	m := &Map{text: program, keys: make([]string, len(lines)), shown: make([]Origin, len(lines)), copies: map[Origin][]int{}}
	for i, text := range lines {
		m.keys[i] = keyOf(text)
	}
	m.placeWholeFiles(files)
	functions := functionsIn(lines)
	m.placeSnippets(files, functions)
	for _, f := range functions {
		m.placeFunction(files, f)
	}
	return m
}

// Lines gives every copy of a user's line.
//
// A line that uses two macros has an origin in each. It goes by the one last asked for here, so
// that a stop shows at its breakpoint.
func (m *Map) Lines(origin Origin) []int {
	lines := slices.Sorted(slices.Values(m.copies[origin]))
	for _, number := range lines {
		m.shown[number-1] = origin
	}
	return slices.Compact(lines)
}

// Origin fails for a generated line.
func (m *Map) Origin(number int) (Origin, bool) {
	if number < 1 || number > len(m.shown) {
		return Origin{}, false
	}
	return m.shown[number-1], m.isPlaced(number - 1)
}

func (m *Map) isPlaced(index int) bool { return m.shown[index].File != "" }

func (m *Map) place(index int, origin Origin) {
	if !m.isPlaced(index) {
		m.shown[index] = origin
	}
	m.copies[origin] = append(m.copies[origin], index+1)
}

// placeWholeFiles finds files that the host added to on either side, longest first.
func (m *Map) placeWholeFiles(files []*File) {
	longestFirst := func(a, b *File) int { return len(b.text) - len(a.text) }
	for _, file := range slices.SortedStableFunc(slices.Values(files), longestFirst) {
		core := strings.TrimSpace(file.text) // the host may have dropped the blank lines around it
		if file.isPython() || len(core) < leastEvidence || !strings.Contains(core, ";") {
			continue
		}
		blank := strings.Count(file.text[:strings.Index(file.text, core)], "\n")
		for from := 0; strings.Contains(m.text[from:], core); {
			at := from + strings.Index(m.text[from:], core)
			first := strings.Count(m.text[:at], "\n")
			for i := range strings.Count(core, "\n") + 1 {
				if !m.isPlaced(first + i) {
					m.place(first+i, Origin{file.path, blank + i + 1})
				}
			}
			from = at + len(core)
		}
	}
}
