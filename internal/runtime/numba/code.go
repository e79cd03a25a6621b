package numba

import (
	"cmp"
	"debug/dwarf"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/condition"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// recordName is the one variable in the debug information. Its type's name is its description.
const recordName = "$dap_record"

// producer signs the agent's debug information, except in the first release.
const producer = "dap-numba"

// function is a compiled function with markers.
type function struct {
	ranges   []symbols.Range
	record   *record
	location symbols.Variable
	markers  []marker
	// flags is the address of those that its fast copy polls, or 0. raised is what we last made them.
	flags  uint64
	raised []byte
}

type marker struct {
	addr   uint64
	number int64
	*site
	scope *scope // nil unless the site belongs to one
	// record is how the code addresses it here, if a compiled condition can too.
	record *condition.Address
}

func (m marker) isLine() bool { return m.scope != nil && (m.Kind == firstLine || m.Kind == laterLine) }

func (m marker) engineSite() engine.Site {
	return engine.Site{Addr: m.addr, File: m.scope.File, Line: m.Line}
}

// recognise gives nil for a function that the agent did not build.
func (r *Runtime) recognise(module *symbols.Module, candidate *symbols.Function) *function {
	calls := candidate.Calls(candidate.Entry())
	variables := calls[len(calls)-1].Variables
	isFast := strings.HasPrefix(candidate.Name(), fastCopy) || strings.HasPrefix(candidate.Name(), resumedCopy)
	if isFast || len(variables) != 1 || variables[0].Name != recordName {
		return nil
	}
	reader := module.Debug().Data.Reader()
	reader.Seek(variables[0].Type)
	entry, err := reader.Next()
	if entry == nil || err != nil {
		return nil
	}
	description, _ := entry.Val(dwarf.AttrName).(string)
	described, known := r.records[description]
	if !known {
		if !r.canRead(description) {
			return nil
		}
		if json.Unmarshal([]byte(description), &described) != nil || described == nil || slices.Contains(described.Scopes, nil) {
			return nil
		}
		r.records[description], r.python = described, cmp.Or(r.python, described.Python)
	}
	f := &function{ranges: candidate.Ranges, record: described, location: variables[0]}
	for _, part := range f.ranges {
		instructions := module.Instructions(part)
		for offset, number := range findMarkers(instructions) {
			if found := described.site(number); found != nil {
				f.markers = append(f.markers, marker{part.Start + offset, number, found, described.scope(found.Scope), recordBefore(instructions[:offset], number)})
			}
		}
	}
	if described.Fast != nil {
		f.flags = module.Lookup(flagsSymbol + described.ID)[0]
		r.split[described.ID] = f
	}
	return f
}

var (
	_ engine.Code     = (*code)(nil)
	_ engine.Raiser   = (*code)(nil)
	_ engine.Returner = (*code)(nil)
	_ engine.Guarder  = (*code)(nil)
)

// code is a JIT object.
type code struct {
	runtime   *Runtime
	paths     *source.Paths
	functions []*function
	split     map[string]*function // the Runtime's
}

func (c *code) functionAt(addr uint64) *function {
	for _, f := range c.functions {
		if slices.ContainsFunc(f.ranges, func(r symbols.Range) bool { return r.Contains(addr) }) {
			return f
		}
	}
	return nil
}

func sites(functions []*function, wanted func(marker) bool) (found []engine.Site) {
	for _, f := range functions {
		for _, m := range f.markers {
			if m.isLine() && wanted(m) {
				found = append(found, m.engineSite())
			}
		}
	}
	return found
}

func addresses(functions []*function, wanted func(marker) bool) (found []uint64) {
	for _, f := range functions {
		for _, m := range f.markers {
			if wanted(m) {
				found = append(found, m.addr)
			}
		}
	}
	return found
}

// Line moves down only from a line with no bytecode, such as a comment or the def. From one that the
// compiler removed, the next line would stop when the line asked for does not run.
func (c *code) Line(file string, line int) []engine.Site {
	inFile := func(m marker) bool { return m.scope.spans(line) && c.paths.Real(m.scope.File) == file }
	if exact := sites(c.functions, func(m marker) bool { return m.Line == line && inFile(m) }); exact != nil {
		return exact
	}
	return sites(c.functions, func(m marker) bool {
		next, _ := slices.BinarySearch(m.scope.Lines, line)
		return inFile(m) && m.Line == m.scope.Lines[next] && (m.Kind == firstLine || line > m.scope.Lines[0])
	})
}

func (c *code) Function(name string) []engine.Site {
	return sites(c.functions, func(m marker) bool { return m.Kind == firstLine && m.scope.isNamed(name) })
}

// Entries includes every line of a generator, which may resume anywhere.
func (c *code) Entries() []uint64 {
	return addresses(c.functions, func(m marker) bool { return m.isLine() && (m.Kind == firstLine || m.scope.Generator) })
}

func (c *code) within(addr uint64, wanted func(marker) bool) []uint64 {
	if f := c.functionAt(addr); f != nil {
		return addresses([]*function{f}, wanted)
	}
	return nil
}

func (c *code) Steps(addr uint64) []uint64 { return c.within(addr, marker.isLine) }

func (c *code) Returns(addr uint64) []uint64 {
	return c.within(addr, func(m marker) bool { return m.Kind == returning || m.Kind == returned })
}

func (c *code) Raises(filters engine.ExceptionFilters) []uint64 {
	fromLaunch := c.runtime.plan.CheckSet()
	return addresses(c.functions, func(m marker) bool {
		return m.Kind == uncaught && (filters.Uncaught || filters.Raised) || (m.Kind == passing || m.Kind == caught) && filters.Raised ||
			m.isWanted(filters.Checks, fromLaunch)
	})
}
