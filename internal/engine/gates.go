package engine

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Gater is Code that runs in batches, such as work-groups, and can tell in which of them conditions
// may hold. Its breakpoints need no traps while only other batches run.
type Gater interface {
	// Gate is called while the program is halted. It may change the program's memory.
	Gate(conditions []Placed) (Gate, bool)
}

// Placed is a condition at one of its breakpoint's sites.
type Placed struct {
	Addr      uint64
	Condition string
}

// Gate is two addresses. A thread passes Open before each batch that matters, and Close after every batch.
type Gate struct{ Open, Close uint64 }

type gate struct {
	Gate
	conditions []Placed
	usable     bool
	inside     map[int]bool // the threads that may be in a batch that matters
}

// breakpointTraps gives the breakpoints' addresses, or for a shut gate only its own.
func (e *Engine) breakpointTraps() (traps []uint64) {
	byModule := map[*symbols.Module][]*Breakpoint{}
	for _, b := range e.breakpoints.all {
		for module := range b.sites {
			byModule[module] = append(byModule[module], b)
		}
	}
	gates := map[*symbols.Module]*gate{}
	for module, breakpoints := range byModule {
		if gates[module] = e.gateFor(module, placedIn(module, breakpoints)); gates[module].usable {
			if traps = append(traps, gates[module].Open); len(gates[module].inside) == 0 {
				continue
			}
			traps = append(traps, gates[module].Close)
		}
		for _, b := range breakpoints {
			for _, site := range b.sites[module] {
				traps = append(traps, site.Addr)
			}
		}
	}
	e.gates = gates
	return traps
}

// placedIn gives nil unless every breakpoint has a condition.
func placedIn(module *symbols.Module, breakpoints []*Breakpoint) (placed []Placed) {
	for i, condition := range conditionsOf(breakpoints) {
		for _, site := range breakpoints[i].sites[module] {
			placed = append(placed, Placed{site.Addr, condition})
		}
	}
	return placed
}

func (e *Engine) gateFor(module *symbols.Module, conditions []Placed) *gate {
	if old := e.gates[module]; old != nil && slices.Equal(old.conditions, conditions) {
		return old
	}
	g := &gate{conditions: conditions, inside: map[int]bool{}}
	if gater, ok := e.code[module].(Gater); ok && conditions != nil {
		g.Gate, g.usable = gater.Gate(conditions)
	}
	if !g.usable {
		return g
	}
	// A batch that is under way has passed no gate. Code with no module may be the gate itself.
	for _, thread := range e.process.Threads() {
		for frame := range e.frames(thread, false) {
			if frame.Machine.Module == module || frame.Machine.Module == nil {
				g.inside[thread] = true
			}
		}
	}
	return g
}

func (e *Engine) passGate(hit backend.Hit) {
	for _, g := range e.gates {
		if g.usable && hit.Addr == g.Open {
			g.inside[hit.Thread], e.traps.stale = true, true
		} else if g.usable && hit.Addr == g.Close && g.inside[hit.Thread] {
			delete(g.inside, hit.Thread)
			e.traps.stale = true
		}
	}
}
