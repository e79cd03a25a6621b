package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Breakpoint is a line or function breakpoint.
type Breakpoint struct {
	ID int
	Request
	Status Status

	realPath string
	hits     int
	sites    map[*symbols.Module][]Site
}

// Request is what the user asked for: Data, a Function, or else a Line of a Source.
type Request struct {
	Source   string // as the client names it
	Line     int
	Function string
	// Condition, if set, is an expression that must hold.
	Condition string
	// HitCondition, if set, picks among the times that it does, as in "5", ">= 5" or "% 5".
	HitCondition string
	// LogMessage, if set, is written in place of stopping, with each {expression} filled in.
	LogMessage string
	// Data, if set, makes it a data breakpoint.
	Data *Datum
	// Reads makes a data breakpoint stop at reads, as well as writes.
	Reads bool
	// Refusal, if set, is why the breakpoint must not bind.
	Refusal string
}

// Status is what became of a breakpoint. Unless it is Bound or Failed, it is pending.
type Status struct {
	Bound, Failed bool
	// Where it is bound.
	File string
	Line int
	// Why it is not.
	Message string
}

type breakpointTable struct {
	all       []*Breakpoint
	data      []*Breakpoint
	dataStale bool
	lastID    int
	byAddress map[uint64][]*Breakpoint // nil when out of date
}

func (t *breakpointTable) has(id int) bool {
	return slices.ContainsFunc(slices.Concat(t.all, t.data), func(b *Breakpoint) bool { return b.ID == id })
}

func (t *breakpointTable) indexed() map[uint64][]*Breakpoint {
	if t.byAddress == nil {
		t.byAddress = map[uint64][]*Breakpoint{}
		for _, breakpoint := range t.all {
			for _, sites := range breakpoint.sites {
				for _, site := range sites {
					t.byAddress[site.Addr] = append(t.byAddress[site.Addr], breakpoint)
				}
			}
		}
	}
	return t.byAddress
}

func (t *breakpointTable) at(addr uint64) []*Breakpoint { return t.indexed()[addr] }

// SetBreakpoints replaces the breakpoints of a source file or, if source is "", those on functions.
// One that is asked for again keeps its id.
func (e *Engine) SetBreakpoints(source string, requests []Request) []*Breakpoint {
	table := &e.breakpoints
	previous := map[Request]*Breakpoint{}
	table.all = slices.DeleteFunc(table.all, func(b *Breakpoint) bool {
		if b.Source == source {
			previous[b.Request] = b
		}
		return b.Source == source
	})
	set := make([]*Breakpoint, len(requests))
	for i, request := range requests {
		if set[i] = previous[request]; set[i] == nil {
			table.lastID++
			set[i] = &Breakpoint{ID: table.lastID, Request: request}
		}
		delete(previous, request)
	}
	table.all = append(table.all, set...)
	e.rebind(set)
	e.refreshTraps()
	return set
}

// Breakpoints gives those on lines and functions.
func (e *Engine) Breakpoints() []*Breakpoint { return e.breakpoints.all }

// reviewBreakpoints reports how a change of the engine's state bears on the unbound breakpoints.
func (e *Engine) reviewBreakpoints() {
	unbound := slices.DeleteFunc(slices.Clone(e.breakpoints.all), func(b *Breakpoint) bool { return b.Status.Bound })
	before := make([]Status, len(unbound))
	for i, breakpoint := range unbound {
		before[i] = breakpoint.Status
	}
	e.rebind(unbound)
	for i, breakpoint := range unbound {
		if breakpoint.Status != before[i] {
			e.listener.BreakpointChanged(breakpoint)
		}
	}
}

// rebind works out some breakpoints from the start.
func (e *Engine) rebind(breakpoints []*Breakpoint) {
	var files []string
	for _, breakpoint := range e.breakpoints.all {
		if e.plan != nil && breakpoint.Source != "" {
			breakpoint.realPath = e.plan.Paths.Learn(breakpoint.Source)
			files = append(files, breakpoint.realPath)
		}
	}
	slices.Sort(files)
	for _, runtime := range e.runtimes {
		if err := runtime.Expect(slices.Compact(slices.Clone(files))); err != nil {
			e.noticef("Breakpoints in libraries may not bind: %v", err)
		}
	}
	modules := slices.Collect(maps.Keys(e.code))
	for _, breakpoint := range breakpoints {
		breakpoint.sites, breakpoint.Status = map[*symbols.Module][]Site{}, Status{}
		if refusal := e.refusal(breakpoint); refusal != "" {
			breakpoint.Status = Status{Failed: true, Message: refusal}
		}
		e.bind(breakpoint, modules)
	}
	e.breakpoints.byAddress, e.traps.stale = nil, true
}

// refusal says why a breakpoint can never bind, if that is plain without any code.
func (e *Engine) refusal(b *Breakpoint) string {
	switch refusal := b.flaw(); {
	case refusal != "" || e.plan == nil:
		return refusal
	case e.plan.CoreFile != "":
		return "A core file cannot run."
	case e.plan.NoDebug:
		return "The program runs without debugging (noDebug)."
	case b.Source == "":
		return ""
	case b.realPath == "":
		return fmt.Sprintf("The file %s does not exist.", e.plan.Paths.ToDebuggee(b.Source))
	}
	text, err := source.ReadText(b.realPath)
	if err != nil {
		return fmt.Sprintf("The file cannot be read: %v.", err)
	}
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; b.Line < 1 || b.Line > lines {
		return fmt.Sprintf("There is no line %d: the file has %d.", b.Line, lines)
	}
	return ""
}

// bind looks for a breakpoint in some modules, and updates its status. It stays bound when its code
// is unloaded, since that happens to all JIT code as a program ends.
func (e *Engine) bind(b *Breakpoint, modules []*symbols.Module) {
	if b.Status.Failed {
		return
	}
	for _, module := range modules {
		var sites []Site
		if b.Source == "" {
			sites = e.code[module].Function(b.Function)
		} else {
			sites = e.code[module].Line(b.realPath, b.Line)
		}
		if len(sites) == 0 {
			continue
		}
		b.sites[module] = sites
		if !b.Status.Bound || b.Source != "" && sites[0].Line < b.Status.Line {
			b.Status = Status{Bound: true, File: sites[0].File, Line: sites[0].Line}
		}
	}
	if !b.Status.Bound && (len(modules) > 0 || b.Status.Message == "") {
		b.Status = Status{Failed: e.state == Ended, Message: e.explain(b)}
	}
}

func (e *Engine) explain(b *Breakpoint) string {
	ended := e.state == Ended
	switch {
	case e.plan == nil:
		return "Pending: the program has not been launched."
	case b.Source == "" && ended:
		return fmt.Sprintf("No function named %s was compiled for debugging.", b.Function)
	case b.Source == "":
		return fmt.Sprintf("Pending until a function named %s is compiled or loaded.", b.Function)
	}
	message := ""
	for _, runtime := range e.runtimes {
		message = cmp.Or(message, runtime.Explain(b.realPath, b.Line, ended))
	}
	return message
}
