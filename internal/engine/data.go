package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// A wider value may be written a part at a time.
const wordSize = 8

// Datum is a value that can be watched.
type Datum struct {
	Name string
	Type types.Type
	Addr uint64
}

// show gives the value that some bytes of its own stand for.
func (d *Datum) show(bytes string, rest types.Memory) string {
	if bytes == "" {
		return types.Summary(types.Unavailable{Reason: "its memory could not be read"}, types.Style{})
	}
	mem := types.Overlay{Top: types.Bytes{Base: d.Addr, Data: []byte(bytes)}, Rest: rest}
	return types.Summary(d.Type.At(mem, d.Addr), types.Style{})
}

// Locate checks that a value lies in the stopped program, and outlasts the call that it is seen from.
func (e *Engine) Locate(name string, value types.Value) (*Datum, error) {
	stored, ok := value.(types.Stored)
	if !ok {
		return nil, errors.New("only a single element or field can be watched")
	}
	typ, place := stored.Location()
	if place.Memory == nil || e.process.ReadMemory(make([]byte, 1), place.Addr) != nil {
		return nil, errors.New("it is computed, not stored")
	}
	if slices.ContainsFunc(e.process.Threads(), func(thread int) bool { return e.isLocalTo(thread, place.Addr) }) {
		return nil, errors.New("a local variable cannot be watched, since its place is reused: use a condition")
	}
	return &Datum{name, typ, place.Addr}, nil
}

func (e *Engine) isLocalTo(thread int, addr uint64) bool {
	const redZone = 128
	for frame := range e.frames(thread, false) {
		if sp, _ := frame.Machine.Register(backend.RSP); sp-redZone <= addr && addr < frame.Machine.CFA {
			return true
		}
	}
	recording, _ := e.recording(thread)
	return recording.Variables.Contains(addr)
}

// SetDataBreakpoints replaces them. While the program runs, they are pending until the next halt.
func (e *Engine) SetDataBreakpoints(requests []Request) []*Breakpoint {
	table := &e.breakpoints
	previous := table.data
	table.data, table.dataStale = nil, true
	for _, request := range requests {
		if i := slices.IndexFunc(previous, func(b *Breakpoint) bool { return b.Request == request && b.Status.Bound }); i >= 0 {
			table.data, previous = append(table.data, previous[i]), slices.Delete(previous, i, i+1)
			continue
		}
		table.lastID++
		flaw := request.flaw()
		table.data = append(table.data, &Breakpoint{ID: table.lastID, Request: request, Status: Status{Failed: flaw != "", Message: flaw}})
	}
	if e.state == Stopped {
		e.applyWatches()
	}
	e.refreshTraps()
	return table.data
}

func (e *Engine) syncWatches() {
	if e.breakpoints.dataStale {
		e.applyWatches()
		for _, b := range e.breakpoints.data {
			e.listener.BreakpointChanged(b)
		}
	}
}

// applyWatches binds as many as fit, in order.
func (e *Engine) applyWatches() {
	e.breakpoints.dataStale = false
	var watches []backend.Watch
	_ = e.process.SetWatches(nil) // a failure shows with the first that is wanted
	for _, b := range e.breakpoints.data {
		if b.Status.Failed {
			continue
		}
		more := append(watches, backend.Watch{Addr: b.Data.Addr, Size: b.Data.Type.Size(), Reads: b.Reads})
		if err := e.process.SetWatches(more); err != nil {
			b.Status = Status{Failed: true, Message: fmt.Sprintf("%s cannot be watched: %v.", b.Data.Name, err)}
			continue
		}
		watches, b.Status = more, Status{Bound: true}
	}
}

func (e *Engine) dropDataBreakpoints(why string) {
	for _, b := range e.breakpoints.data {
		b.Status = Status{Failed: true, Message: why}
		e.listener.BreakpointChanged(b)
	}
	e.breakpoints.data = nil
}

func (e *Engine) examineAccess(hit backend.Hit) (Stop, bool) {
	e.accessed[hit.Thread] = true
	var top Frame
	for frame := range e.frames(hit.Thread, false) {
		if top = frame; frame.Scopes != nil {
			break
		}
	}
	for _, b := range e.breakpoints.data {
		if !b.Status.Bound || hit.Addr != b.Data.Addr {
			continue
		}
		before, after := b.Data.show(hit.Before, e.memory), b.Data.show(hit.After, e.memory)
		description := fmt.Sprintf("%s changed from %s to %s", b.Data.Name, before, after)
		if before == after && !b.Reads && b.Data.Type.Size() > wordSize { // the rest of it may follow
			return Stop{}, false
		} else if before == after {
			description = fmt.Sprintf("%s was accessed, and is still %s", b.Data.Name, after)
		}
		return Stop{Thread: hit.Thread, Reason: ReasonData, Breakpoints: []int{b.ID}, Description: description}, e.stopsFor(b, top)
	}
	return Stop{}, false
}
