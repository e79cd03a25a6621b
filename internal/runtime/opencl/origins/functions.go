package origins

import (
	"slices"
	"strings"
)

// The fewest characters in common that are not taken for chance.
const (
	leastEvidence = 12
	// leastWithoutName is for a function whose name the template fills in.
	leastWithoutName = 32
	// leastInFragment is for a line that is spliced into a function known to be the file's.
	leastInFragment = 3
)

// placeFunction lets the best match have a function, so that of two similar kernels the real one wins.
func (m *Map) placeFunction(files []*File, f function) {
	if m.isPlaced(f.first) && m.isPlaced(f.last) {
		return
	}
	var best alignment
	var home *File
	for _, file := range files {
		file.parse()
		for _, written := range file.functions {
			if a, ok := written.gives(f.name, m.keys[f.first:f.last+1]); ok && a.score > best.score {
				best, home = a, file
			}
		}
	}
	if home != nil {
		m.placeAligned(home, best, f.first)
	}
}

// gives reports whether a program's function is a rendering of this one.
func (w writtenFunction) gives(name string, keys []string) (alignment, bool) {
	// So that a long kernel survives some syntax that is not understood here.
	const linesPerDifference = 10
	heading := &w.body[0]
	isNamed := !w.name.hasHoles() && w.name.matches(name)
	// A field among the parameters may have grown to several lines.
	begins := isNamed && heading.strict.hasHoles() && strings.HasPrefix(keys[0], heading.strict[0])
	if !begins && heading.fit(keys[0]) == 0 {
		return alignment{}, false
	}
	a := align(w.body, keys, false)
	if a.differences(w.isOpen || w.body.canGrow()) > len(a.pairs)/linesPerDifference {
		return a, false
	}
	if isNamed {
		return a, a.evidence() >= leastEvidence
	}
	return a, a.evidence() >= leastWithoutName && 2*len(a.pairs) >= filled(keys)
}

// placeAligned records an alignment whose keys begin at some line, and what was spliced into it.
func (m *Map) placeAligned(file *File, a alignment, first int) {
	record := func(t template, pairs []pair) {
		for _, p := range pairs {
			if !m.isPlaced(first + p.copy) {
				m.place(first+p.copy, Origin{file.path, t[p.written].number})
			}
		}
	}
	record(a.template, a.pairs)
	left := slices.Clone(a.keys)
	for _, p := range a.pairs {
		left[p.copy] = ""
	}
	for _, spliced := range file.fragmentsIn(left) {
		record(spliced.template, spliced.pairs)
	}
	record(a.template, a.implied())
}

// fragmentsIn gives the fragments that some lines hold in full, the best first.
func (f *File) fragmentsIn(keys []string) (found []alignment) {
	if filled(keys) == 0 {
		return nil
	}
	for _, fragment := range f.fragments {
		if a := align(fragment, keys, true); a.evidence() >= leastInFragment && a.differences(true) == 0 {
			found = append(found, a)
		}
	}
	slices.SortStableFunc(found, func(a, b alignment) int { return b.evidence() - a.evidence() })
	return found
}
