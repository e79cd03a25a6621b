package layer

import (
	"iter"
	"slices"
	"time"
)

// Origin is what a program was made from.
type Origin uint64

// The origins.
const (
	FromSource Origin = iota
	FromBinary
	FromLink
)

// Program is a cl_program, as it was built.
type Program struct {
	Origin                     Origin
	Source, Options, Directory string
	IsCompiledOnly             bool
	BuiltAt                    time.Time
	// Parts are its headers, or the programs that were linked.
	Parts []Part
}

// Part is a program within another. A header has a name.
type Part struct {
	*Program
	Name string
}

// IsFromSource reports whether all of it could be built again.
func (p *Program) IsFromSource() bool {
	return p.Origin != FromBinary && !slices.ContainsFunc(p.Parts, func(part Part) bool { return !part.IsFromSource() })
}

// Sources gives the text of each unit and header.
func (p *Program) Sources() (sources []string) {
	if p.Origin == FromSource {
		sources = append(sources, p.Source)
	}
	for _, part := range p.Parts {
		sources = append(sources, part.Sources()...)
	}
	return sources
}

func (l *Layer) program(addr uint64) *Program {
	if known := l.programs[addr]; known != nil {
		return known
	}
	l.programs[addr] = &Program{Origin: FromBinary} // so that none is a part of itself
	words := l.words(addr, 10)
	program := &Program{
		Origin: Origin(words[1]), Source: l.Text(words[2]), Options: l.Text(words[3]), Directory: l.Text(words[4]),
		IsCompiledOnly: words[5] != 0, BuiltAt: time.Unix(0, int64(words[9])),
	}
	for i := range int(min(words[6], longestList)) {
		program.Parts = append(program.Parts, Part{l.program(l.word(words[7], i)), l.Text(l.word(words[8], i))})
	}
	l.programs[addr] = program
	return program
}

// Programs gives them all, newest first.
func (l *Layer) Programs() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		for addr := range l.list(programsWord) {
			if !yield(l.program(addr)) {
				return
			}
		}
	}
}

// Kernel is a kernel of a program, whichever cl_kernel stands for it.
type Kernel struct {
	Program *Program
	Name    string
}

// Kernel reads the one that a question is about.
func (l *Layer) Kernel(addr uint64) Kernel {
	words := l.words(addr, 2)
	return Kernel{l.program(words[0]), l.Text(words[1])}
}
