// Package breakpoints finds where a process must be stopped: on lines and functions, on data, at
// exceptions and at faults. Whether a breakpoint's hit is a stop is for the session to say.
package breakpoints

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Listener hears what becomes of breakpoints. A debugger.Host is one.
type Listener interface {
	BreakpointChanged(*debugger.Breakpoint)
	Notice(text string)
}

// Table binds breakpoints on lines and functions to addresses, as code comes and goes.
type Table struct {
	listener Listener
	plan     *launch.Plan
	target   *target.Target

	bindings  []*binding
	byAddress map[uint64][]*debugger.Breakpoint // nil when out of date
	ended     bool
}

// binding is where one breakpoint has been found.
type binding struct {
	*debugger.Breakpoint
	realPath string
	status   debugger.Status
	sites    []site
	// unplanted is why one of the sites has no trap, if that is so.
	unplanted error
}

type site struct {
	module *symbols.Module
	addr   uint64
}

// NewTable makes an empty table.
func NewTable(listener Listener, plan *launch.Plan, t *target.Target) *Table {
	return &Table{listener: listener, plan: plan, target: t}
}

// Set replaces the breakpoints of a source file or, if source is "", those on functions.
func (t *Table) Set(source string, breakpoints []*debugger.Breakpoint) {
	t.bindings = slices.DeleteFunc(t.bindings, func(b *binding) bool { return b.Source == source })
	kept := len(t.bindings)
	for _, breakpoint := range breakpoints {
		t.bindings = append(t.bindings, &binding{Breakpoint: breakpoint})
	}
	t.AnnounceFiles()
	for _, b := range t.bindings[kept:] {
		t.rebind(b)
	}
	t.byAddress = nil
}

// AnnounceFiles tells the runtimes which files have breakpoints.
func (t *Table) AnnounceFiles() {
	var files []string
	for _, b := range t.bindings {
		if b.Source != "" {
			b.realPath = t.plan.Paths.Learn(b.Source)
			files = append(files, b.realPath)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for _, runtime := range t.target.Runtimes {
		if err := runtime.Expect(slices.Clone(files)); err != nil {
			t.listener.Notice(fmt.Sprintf("Breakpoints in libraries may not bind: %v", err))
		}
	}
}

// Status gives what has become of a breakpoint, if it is in the table.
func (t *Table) Status(breakpoint *debugger.Breakpoint) (debugger.Status, bool) {
	i := slices.IndexFunc(t.bindings, func(b *binding) bool { return b.Breakpoint == breakpoint })
	if i < 0 {
		return debugger.Status{}, false
	}
	b := t.bindings[i]
	if b.unplanted != nil {
		return debugger.Status{Message: fmt.Sprintf("The program may not stop here: %v.", b.unplanted)}, true
	}
	return b.status, true
}

// ByAddress gives the breakpoints at each address that has any, in the table's order. It must not be changed.
func (t *Table) ByAddress() map[uint64][]*debugger.Breakpoint {
	if t.byAddress != nil {
		return t.byAddress
	}
	t.byAddress = map[uint64][]*debugger.Breakpoint{}
	for _, b := range t.bindings {
		for _, site := range b.sites {
			if !slices.Contains(t.byAddress[site.addr], b.Breakpoint) { // or a hit would count twice
				t.byAddress[site.addr] = append(t.byAddress[site.addr], b.Breakpoint)
			}
		}
	}
	return t.byAddress
}

// Interest gives the lines and functions that need code to stop in.
func (t *Table) Interest() (interest target.Interest) {
	for _, b := range t.bindings {
		switch {
		case b.status.Failed:
		case b.Source == "":
			interest.Functions = append(interest.Functions, b.Function)
		default:
			interest.Lines = append(interest.Lines, target.Site{File: b.realPath, Line: b.Line})
		}
	}
	return interest
}

// Follow takes note of code that has come or gone. A breakpoint stays bound when its code is
// unloaded, since that happens to all JIT code as a program ends.
func (t *Table) Follow(change symbols.Change) {
	for _, b := range t.bindings {
		before := b.status
		b.sites = slices.DeleteFunc(b.sites, func(s site) bool { return slices.Contains(change.Removed, s.module) })
		t.bind(b, change.Added)
		if b.status != before {
			t.listener.BreakpointChanged(b.Breakpoint)
		}
	}
	t.byAddress = nil
}

// NoteFailures takes the addresses at which traps could not be planted, and why.
func (t *Table) NoteFailures(failures map[uint64]error) {
	for _, b := range t.bindings {
		wasPlanted := b.unplanted == nil
		b.unplanted = nil
		for _, site := range b.sites {
			if b.unplanted == nil {
				b.unplanted = failures[site.addr]
			}
		}
		if wasPlanted != (b.unplanted == nil) {
			t.listener.BreakpointChanged(b.Breakpoint)
		}
	}
}

// End fails the breakpoints that have not bound, since no more code will come.
func (t *Table) End() {
	t.ended = true
	for _, b := range t.bindings {
		if !b.status.Bound {
			t.rebind(b)
			t.listener.BreakpointChanged(b.Breakpoint)
		}
	}
}

// rebind works out a breakpoint from the start.
func (t *Table) rebind(b *binding) {
	refusal := refusalOf(t.plan, b.Request, b.realPath)
	b.sites = nil
	b.status = debugger.Status{Failed: refusal != "", Message: refusal}
	t.bind(b, t.target.Modules.Known())
}

// bind looks for a breakpoint in some modules, and updates its status.
func (t *Table) bind(b *binding, modules []*symbols.Module) {
	if b.status.Failed {
		return
	}
	for _, module := range modules {
		sites := b.findIn(t.target.Modules.Code(module))
		if len(sites) == 0 {
			continue
		}
		for _, found := range sites {
			b.sites = append(b.sites, site{module, found.Addr})
		}
		// Each module may have moved the line down by a different amount. The least move is shown.
		isNearer := b.Source != "" && sites[0].Line < b.status.Line
		if !b.status.Bound || isNearer {
			b.status = debugger.Status{Bound: true, File: sites[0].File, Line: sites[0].Line}
		}
	}
	needsReason := len(modules) > 0 || b.status.Message == ""
	if !b.status.Bound && needsReason {
		b.status = debugger.Status{Failed: t.ended, Message: explain(t.target.Runtimes, b.Request, b.realPath, t.ended)}
	}
}

func (b *binding) findIn(code target.Code) []target.Site {
	if b.Source == "" {
		return code.Function(b.Function)
	}
	return code.Line(b.realPath, b.Line)
}
