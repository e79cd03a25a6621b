package breakpoints

import (
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/engine/traps"
)

// Exceptions stops the program once for each exception that the filters pick.
type Exceptions struct {
	target     *target.Target
	filters    debugger.ExceptionFilters
	raises     traps.Addresses
	unwindings map[int]unwinding // by thread
	hasChecked bool
	found      map[faultyLine]bool
}

// faultyLine stops the program once for each check.
type faultyLine struct {
	check check.Set
	file  string
	line  int
}

// unwinding is an exception that has been reported, on its way to the next of the user's calls.
type unwinding struct{ id, nextCall uint64 }

// NewExceptions begins with no filter set.
func NewExceptions(t *target.Target) *Exceptions {
	return &Exceptions{target: t, unwindings: map[int]unwinding{}, found: map[faultyLine]bool{}}
}

// SetFilters replaces the filters.
func (e *Exceptions) SetFilters(filters debugger.ExceptionFilters) {
	e.filters = filters
	e.hasChecked = e.hasChecked || filters.Checks != 0
	clear(e.unwindings)
}

// HasChecked reports whether any check has ever been on.
func (e *Exceptions) HasChecked() bool { return e.hasChecked }

// Filters gives the last that were set.
func (e *Exceptions) Filters() debugger.ExceptionFilters { return e.filters }

// Traps works out the addresses that the filters need, for IsRaise to know.
func (e *Exceptions) Traps() traps.Addresses {
	e.raises = traps.Addresses{}
	for code := range e.target.Modules.AllCode() {
		if raiser, ok := code.(target.Raiser); ok {
			e.raises.Add(raiser.Raises(e.filters)...)
		}
	}
	return e.raises
}

// IsRaise reports whether an address is among the last Traps.
func (e *Exceptions) IsRaise(addr uint64) bool { return e.raises[addr] }

// At gives the exception of a thread at one of the Traps, or nil if it was reported in a call further in.
func (e *Exceptions) At(thread int) *debugger.Exception {
	top, ok := e.target.Top(thread)
	if !ok || top.Exception == nil {
		return nil
	}
	exception := top.Exception()
	if exception.Finding != nil {
		return e.once(exception, top)
	}
	reported := e.unwindings[thread] == unwinding{exception.ID, top.Call}
	delete(e.unwindings, thread)
	if exception.Leaving {
		e.follow(thread, exception.ID, top)
	}
	if reported {
		return nil
	}
	return &exception
}

// once passes over a finding if its check is off, or has already stopped on that line.
func (e *Exceptions) once(exception debugger.Exception, top target.Frame) *debugger.Exception {
	line := faultyLine{exception.Finding.Check, top.File, top.Line}
	if e.found[line] || !e.filters.Checks.Has(line.check) {
		return nil
	}
	e.found[line] = true
	return &exception
}

// follow notes the call in which an exception will next be seen.
func (e *Exceptions) follow(thread int, id uint64, top target.Frame) {
	for frame := range e.target.Frames(thread) {
		if frame.File != "" && frame.Call != top.Call {
			e.unwindings[thread] = unwinding{id, frame.Call}
			return
		}
	}
}
