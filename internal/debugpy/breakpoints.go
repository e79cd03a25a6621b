package debugpy

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// breakpoints is debugpy's share. Only one that the interpreter may run starts it; but once it runs it
// gets every Python line, since a compiled function can be called through py_func.
type breakpoints struct {
	host  debugger.Host
	plan  *launch.Plan
	agent Agent
	hits  *hits

	bySource map[string][]*entry
	server   *server // nil unless there is one
	// lacking, if set, is why there will be no server.
	lacking    string
	unanswered int
}

type entry struct {
	*debugger.Breakpoint
	line   int
	needed bool
	status debugger.Status
}

func newBreakpoints(host debugger.Host, plan *launch.Plan, agent Agent, hits *hits) *breakpoints {
	return &breakpoints{host: host, plan: plan, agent: agent, hits: hits, bySource: map[string][]*entry{}}
}

// set replaces a source's. If the process is frozen, debugpy cannot take them until it moves.
// If debugpy has the stop, it takes them before any request to go on.
func (b *breakpoints) set(source string, given []*debugger.Breakpoint, isFrozen, isSuspended bool) {
	previous := b.bySource[source]
	var entries []*entry
	for _, breakpoint := range given {
		next := &entry{Breakpoint: breakpoint}
		if old := b.find(breakpoint); old != nil {
			next.status = old.status
		}
		next.line, next.needed = b.agent.Line(breakpoint)
		if next.line > 0 {
			entries = append(entries, next)
		}
	}
	isSame := func(one, other *entry) bool { return one.Breakpoint == other.Breakpoint && one.line == other.line }
	b.bySource[source] = entries
	if !slices.EqualFunc(previous, entries, isSame) {
		b.send(source)
	}
	isNeeded := func(e *entry) bool { return e.needed }
	mustStart := b.server == nil && slices.ContainsFunc(b.all(), isNeeded)
	// Or the very next line might be missed, as in a cell that is run as soon as its breakpoint is set.
	mustCatchUp := b.unanswered > 0 && (isFrozen || !isSuspended && slices.ContainsFunc(entries, isNeeded))
	if b.lacking == "" && (mustStart || mustCatchUp) {
		b.agent.HoldMainThread()
	}
}

func (b *breakpoints) sources() []string { return slices.Sorted(maps.Keys(b.bySource)) }

func (b *breakpoints) all() (entries []*entry) {
	for _, source := range b.sources() {
		entries = append(entries, b.bySource[source]...)
	}
	return entries
}

func (b *breakpoints) find(breakpoint *debugger.Breakpoint) *entry {
	for _, e := range b.bySource[breakpoint.Source] {
		if e.Breakpoint == breakpoint {
			return e
		}
	}
	return nil
}

func (b *breakpoints) status(breakpoint *debugger.Breakpoint) debugger.Status {
	e := b.find(breakpoint)
	switch {
	case e == nil || !e.needed:
		return debugger.Status{}
	case e.status.Bound:
		return e.status
	}
	return debugger.Status{Message: b.lacking}
}

// connect gives them all to a new server, or takes nil when that has gone.
func (b *breakpoints) connect(s *server) {
	b.server = s
	for _, source := range b.sources() {
		if len(b.bySource[source]) > 0 {
			b.send(source)
		}
	}
	if b.unanswered == 0 {
		b.agent.ReleaseMainThread()
	}
}

// giveUp says why there will be no server.
func (b *breakpoints) giveUp(why string) {
	b.lacking = why
	b.agent.ReleaseMainThread()
	for _, e := range b.all() {
		b.host.BreakpointChanged(e.Breakpoint)
	}
}

func (b *breakpoints) send(source string) {
	if b.server == nil {
		return
	}
	entries := b.bySource[source]
	lines, functions := []dap.SourceBreakpoint{}, []dap.FunctionBreakpoint{}
	for _, e := range entries {
		condition := b.hits.conditionFor(e.Breakpoint)
		lines = append(lines, dap.SourceBreakpoint{Line: e.line, Condition: condition})
		functions = append(functions, dap.FunctionBreakpoint{Name: BareName(e.Function), Condition: condition})
	}
	b.unanswered++
	then := func(response message) { b.noteAnswer(entries, response) }
	if source == "" {
		b.server.send("setFunctionBreakpoints", map[string]any{"breakpoints": functions}, then)
		return
	}
	file := dap.Source{Path: b.plan.Paths.ToDebuggee(source)}
	b.server.send("setBreakpoints", map[string]any{"source": file, "breakpoints": lines}, then)
}

func (b *breakpoints) noteAnswer(sent []*entry, response message) {
	b.unanswered--
	if b.unanswered == 0 {
		b.agent.ReleaseMainThread()
	}
	var body dap.SetBreakpointsResponseBody
	_ = response.decode(&body) // after a failure they stay pending
	for i, outcome := range body.Breakpoints[:min(len(body.Breakpoints), len(sent))] {
		current := b.find(sent[i].Breakpoint)
		if outcome.Verified && current != nil {
			current.status = debugger.Status{Bound: true, Line: outcome.Line}
			b.host.BreakpointChanged(current.Breakpoint)
		}
	}
}

// BareName is a function's name without its qualifiers, which is all that debugpy matches.
func BareName(function string) string { return function[strings.LastIndex(function, ".")+1:] }
