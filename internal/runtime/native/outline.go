package native

import (
	"debug/dwarf"
	"slices"
	"sort"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// outline is a function's body as runs: stretches of code that belong to one line.
type outline struct {
	function *symbols.Function
	runs     []run
}

type run struct {
	symbols.Row // the first of the run
	// opens marks a run where its line begins. The others resume a line, as after an argument on the
	// next one, or at a loop's increment.
	opens bool
	// The run's function, inlined or not.
	name     string
	instance dwarf.Offset
	declared int // its line
}

func newOutline(module *symbols.Module, function *symbols.Function) *outline {
	type lineKey struct {
		instance dwarf.Offset
		file     string
		line     int
	}
	o := &outline{function: function}
	// A compiler that copies code, as PoCL does around barriers, copies the column too.
	openingColumn := map[lineKey]int{}
	var last symbols.Row
	detoured := 0
	rows := slices.DeleteFunc(body(function.Rows()), func(row symbols.Row) bool { return row.Line == 0 })
	for i, row := range rows {
		// PoCL may put the jump out of a loop over work-items just before the loop's body, on the same line.
		isDetour := i+1 < len(rows) && rows[i+1].Line == row.Line && module.JumpsAt(row.Addr)
		if isDetour || !row.Statement && row.Line != detoured || row.Line == last.Line && row.File == last.File {
			if isDetour {
				detoured = row.Line
			}
			continue
		}
		detoured = 0
		last = row
		call := function.Calls(row.Addr)[0]
		key := lineKey{call.Instance, row.File, row.Line}
		if _, seen := openingColumn[key]; !seen {
			openingColumn[key] = row.Column
		}
		o.runs = append(o.runs, run{row, openingColumn[key] == row.Column, call.Name, call.Instance, call.DeclaredLine})
	}
	return o
}

// body drops the rows of the prologue, during which the parameters are not yet in their places.
func body(rows []symbols.Row) []symbols.Row {
	if len(rows) == 0 {
		return nil
	}
	start := slices.IndexFunc(rows, func(row symbols.Row) bool { return row.PrologueEnd })
	if start < 0 { // GCC does not mark it, but gives the opening brace rows of its own
		start = slices.IndexFunc(rows, func(row symbols.Row) bool { return row.Line != rows[0].Line || row.Column != rows[0].Column })
	}
	if start < 0 {
		start = min(1, len(rows)-1)
	}
	rows = slices.Clone(rows[start:])
	rows[0].Statement = true
	return rows
}

// stopsFor gives the openings of a line or, if it has no code, of the next one in the same function.
func (o *outline) stopsFor(isFile func(string) bool, line int) (stops []symbols.Row) {
	for _, run := range o.runs {
		fits := run.Line == line || run.Line > line && run.declared > 0 && run.declared <= line
		switch {
		case !fits || !run.opens || !isFile(run.File):
		case len(stops) == 0 || run.Line < stops[0].Line:
			stops = []symbols.Row{run.Row}
		case run.Line == stops[0].Line:
			stops = append(stops, run.Row)
		}
	}
	return stops
}

// beginnings gives where each call's first line opens, in every copy of it.
func (o *outline) beginnings(wanted func(name string) bool) (rows []symbols.Row) {
	firstLine := map[dwarf.Offset]int{}
	for _, run := range o.runs {
		if firstLine[run.instance] == 0 {
			firstLine[run.instance] = run.Line
		}
		if run.opens && run.Line == firstLine[run.instance] && wanted(run.name) {
			rows = append(rows, run.Row)
		}
	}
	return rows
}

// inPrologue reports whether an address comes before the body.
func (o *outline) inPrologue(addr uint64) bool {
	return len(o.runs) > 0 && o.function.Entry() <= addr && addr < o.runs[0].Addr
}

// resumesLine reports whether an address is in a later part of a line that has already begun.
func (o *outline) resumesLine(addr uint64) bool {
	i := sort.Search(len(o.runs), func(i int) bool { return o.runs[i].Addr > addr }) - 1
	return i >= 0 && !o.runs[i].opens
}
