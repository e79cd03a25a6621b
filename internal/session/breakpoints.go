package session

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// Breakpoints are all that the user has asked for. They outlast a run, and are given to each run's debuggers.
type Breakpoints struct {
	client  Client
	lastID  int
	records map[*debugger.Breakpoint]*record
	// bySource has those on functions under "".
	bySource map[string][]*debugger.Breakpoint
	data     []*debugger.Breakpoint
	filters  debugger.ExceptionFilters

	// offered is the data that the client has been told it can watch.
	offered *debugger.Handles[datumKey, *debugger.Datum]
	dataIDs debugger.Counter

	// lastMistake is for a stop whose debugger does not say which breakpoint it is for.
	lastMistake string

	native      debugger.Native // nil unless there is a run
	interpreter debugger.Debugger
}

// record is what changes about a breakpoint.
type record struct {
	// flaw, if set, is why no debugger gets it.
	flaw string
	hits int
	// mistake, if set, is why its condition failed at the last hit.
	mistake string
	// life ends when the breakpoint is removed.
	life   context.Context
	remove context.CancelFunc
	// told is the status that the client has. It is nil while a request that will give it one is under way.
	told *debugger.Status
}

type datumKey struct {
	name       string
	addr, size uint64
}

// Outcome is a breakpoint as it has been set.
type Outcome struct {
	*debugger.Breakpoint
	Status debugger.Status
}

func newBreakpoints(client Client) *Breakpoints {
	b := &Breakpoints{
		client:      client,
		records:     map[*debugger.Breakpoint]*record{},
		bySource:    map[string][]*debugger.Breakpoint{},
		interpreter: debugger.None{},
	}
	b.forgetOffers()
	return b
}

// Set replaces the breakpoints of a source file or, if source is "", those on functions. One that
// is asked for again keeps its id and its count of hits.
func (b *Breakpoints) Set(source string, requests []debugger.Request) []Outcome {
	set := b.replace(b.bySource[source], requests, func(*debugger.Breakpoint) bool { return true })
	b.bySource[source] = set
	if b.native != nil {
		b.native.SetBreakpoints(source, b.sound(set))
		b.interpreter.SetBreakpoints(source, b.alive(set))
	}
	return b.outcomes(set)
}

// SetData replaces the data breakpoints.
func (b *Breakpoints) SetData(requests []debugger.Request) []Outcome {
	// One that failed may fit now.
	b.data = b.replace(b.data, requests, func(old *debugger.Breakpoint) bool { return b.status(old).Bound })
	if b.native != nil {
		b.native.SetDataBreakpoints(b.sound(b.data))
	}
	return b.outcomes(b.data)
}

// SetExceptionFilters replaces the filters.
func (b *Breakpoints) SetExceptionFilters(filters debugger.ExceptionFilters) {
	b.filters = filters
	if b.native != nil {
		b.native.SetExceptionFilters(filters)
	}
}

// Offer numbers a value that can be watched, until a restart.
func (b *Breakpoints) Offer(datum *debugger.Datum) int {
	return b.offered.Add(datumKey{datum.Name, datum.Addr, datum.Type.Size()}, datum)
}

// Offered finds what Offer has numbered.
func (b *Breakpoints) Offered(id int) (*debugger.Datum, bool) { return b.offered.Get(id) }

func (b *Breakpoints) forgetOffers() {
	b.offered = debugger.NewHandles[datumKey, *debugger.Datum](&b.dataIDs)
}

// replace gives a breakpoint for each request, and forgets the previous ones that it does not keep.
func (b *Breakpoints) replace(previous []*debugger.Breakpoint, requests []debugger.Request, canKeep func(*debugger.Breakpoint) bool) []*debugger.Breakpoint {
	previous = slices.Clone(previous)
	set := make([]*debugger.Breakpoint, len(requests))
	for i, request := range requests {
		at := slices.IndexFunc(previous, func(old *debugger.Breakpoint) bool { return old.Request == request && canKeep(old) })
		if at >= 0 {
			set[i] = previous[at]
			previous = slices.Delete(previous, at, at+1)
			b.records[set[i]].told = nil
			continue
		}
		b.lastID++
		set[i] = &debugger.Breakpoint{ID: b.lastID, Request: request}
		life, remove := context.WithCancel(context.Background())
		b.records[set[i]] = &record{flaw: flawOf(request), life: life, remove: remove}
	}
	for _, old := range previous {
		b.records[old].remove()
		delete(b.records, old)
	}
	return set
}

// sound leaves out those with a flaw.
func (b *Breakpoints) sound(set []*debugger.Breakpoint) []*debugger.Breakpoint {
	return slices.DeleteFunc(slices.Clone(set), func(one *debugger.Breakpoint) bool { return b.records[one].flaw != "" })
}

// alive leaves out those that the native debugger has refused too, such as one on a line that does not exist.
func (b *Breakpoints) alive(set []*debugger.Breakpoint) []*debugger.Breakpoint {
	return slices.DeleteFunc(b.sound(set), func(one *debugger.Breakpoint) bool { return b.native.Status(one).Failed })
}

func (b *Breakpoints) outcomes(set []*debugger.Breakpoint) []Outcome {
	outcomes := make([]Outcome, len(set))
	for i, breakpoint := range set {
		status := b.status(breakpoint)
		b.records[breakpoint].told = &status
		outcomes[i] = Outcome{breakpoint, status}
	}
	return outcomes
}

// status puts the two debuggers' outcomes together.
func (b *Breakpoints) status(breakpoint *debugger.Breakpoint) debugger.Status {
	if flaw := b.records[breakpoint].flaw; flaw != "" {
		return debugger.Status{Failed: true, Message: flaw}
	}
	if b.native == nil {
		return debugger.Status{Message: "Pending: the program has not been launched."}
	}
	native, interpreted := b.native.Status(breakpoint), b.interpreter.Status(breakpoint)
	switch {
	case native.Bound:
		native.Message = cmp.Or(b.records[breakpoint].mistake, native.Message)
	case interpreted.Bound:
		interpreted.Message = b.records[breakpoint].mistake
		return interpreted
	case interpreted.Message != "":
		native.Message = interpreted.Message
	}
	return native
}

// review tells the client of a breakpoint's status, if that is news.
func (b *Breakpoints) review(breakpoint *debugger.Breakpoint) {
	known := b.records[breakpoint]
	if known == nil || known.told == nil {
		return
	}
	status := b.status(breakpoint)
	if status != *known.told {
		known.told = &status
		b.client.BreakpointChanged(breakpoint, status)
	}
}

func (b *Breakpoints) sources() []string { return slices.Sorted(maps.Keys(b.bySource)) }

func (b *Breakpoints) reviewAll() {
	for _, source := range b.sources() {
		for _, breakpoint := range b.bySource[source] {
			b.review(breakpoint)
		}
	}
}

// giveTo begins a run.
func (b *Breakpoints) giveTo(native debugger.Native) {
	b.native = native
	native.SetExceptionFilters(b.filters)
	for _, source := range b.sources() {
		native.SetBreakpoints(source, b.sound(b.bySource[source]))
	}
	b.reviewAll()
}

// shareWith waits until the program is about to run, since a breakpoint may cost it the start of that debugger.
func (b *Breakpoints) shareWith(interpreter debugger.Debugger) {
	b.interpreter = interpreter
	for _, source := range b.sources() {
		interpreter.SetBreakpoints(source, b.alive(b.bySource[source]))
	}
}

// takeBack ends a run.
func (b *Breakpoints) takeBack() { b.native, b.interpreter = nil, debugger.None{} }

// reset comes between runs. Only the breakpoints in code and the filters stay.
func (b *Breakpoints) reset() {
	b.forgetOffers()
	for _, breakpoint := range b.data {
		b.records[breakpoint].flaw = "The program was restarted."
		b.review(breakpoint)
	}
	for _, known := range b.records {
		known.hits = 0
		known.mistake = ""
	}
	b.reviewAll()
}

func (b *Breakpoints) exists(breakpoint *debugger.Breakpoint) bool {
	return b.records[breakpoint] != nil
}

// life ends when a breakpoint is removed. It must exist.
func (b *Breakpoints) life(breakpoint *debugger.Breakpoint) context.Context {
	return b.records[breakpoint].life
}

// countHit gives a hit's number, from 1. The breakpoint must exist.
func (b *Breakpoints) countHit(breakpoint *debugger.Breakpoint) int {
	b.records[breakpoint].hits++
	return b.records[breakpoint].hits
}

// noteMistake takes "" for a condition that has been evaluated. The breakpoint must exist.
func (b *Breakpoints) noteMistake(breakpoint *debugger.Breakpoint, mistake string) {
	b.lastMistake = mistake
	if b.records[breakpoint].mistake != mistake {
		b.records[breakpoint].mistake = mistake
		b.review(breakpoint)
	}
}

// mistakeBehind gives "" unless the stop is for a condition that failed.
func (b *Breakpoints) mistakeBehind(stop debugger.Event) (mistake string) {
	if stop.Breakpoints == nil && (stop.Reason == debugger.ReasonBreakpoint || stop.Reason == debugger.ReasonFunction) {
		mistake = b.lastMistake
	}
	b.lastMistake = ""
	for _, breakpoint := range stop.Breakpoints {
		if b.exists(breakpoint) {
			mistake = cmp.Or(mistake, b.records[breakpoint].mistake)
		}
	}
	return mistake
}
