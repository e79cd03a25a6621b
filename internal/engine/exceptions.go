package engine

import (
	"iter"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// ExceptionFilters says which exceptions stop the program.
type ExceptionFilters struct {
	// Uncaught stops one that is going to leave compiled code. Raised stops every one.
	Uncaught, Raised bool
	// NaN stops where one is first stored.
	NaN bool
}

// Exception is an exception at the place where it is leaving a call, or is being caught.
type Exception struct {
	Class, Message string
	Uncaught       bool
	Leaving        bool
	// ID is the same all the way up the stack.
	ID uint64
}

// unwinding is an exception that has been reported, on its way to the next of the user's calls.
type unwinding struct{ id, nextCFA uint64 }

// SetExceptionFilters replaces the filters.
func (e *Engine) SetExceptionFilters(filters ExceptionFilters) {
	e.filters = filters
	clear(e.unwindings)
	e.refreshTraps()
}

func (e *Engine) exceptionTraps() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, code := range e.code {
			raiser, ok := code.(Raiser)
			if !ok {
				continue
			}
			for _, addr := range raiser.Raises(e.filters) {
				if !yield(addr) {
					return
				}
			}
		}
	}
}

// newException gives the exception at a hit, unless it was reported in a call further in.
func (e *Engine) newException(hit backend.Hit) *Exception {
	top, ok := e.topFrame(hit.Thread)
	if !ok || top.Exception == nil {
		return nil
	}
	exception := top.Exception()
	reported := e.unwindings[hit.Thread] == unwinding{exception.ID, top.Machine.CFA}
	delete(e.unwindings, hit.Thread)
	if exception.Leaving {
		for frame := range e.frames(hit.Thread, false) {
			if frame.File != "" && frame.Machine.CFA != top.Machine.CFA {
				e.unwindings[hit.Thread] = unwinding{exception.ID, frame.Machine.CFA}
				break
			}
		}
	}
	if reported {
		return nil
	}
	return &exception
}
