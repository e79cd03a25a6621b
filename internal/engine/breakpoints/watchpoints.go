package breakpoints

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/types"
)

// Watchpoints binds data breakpoints to the processor's watches.
type Watchpoints struct {
	listener Listener
	target   *target.Target
	all      []*watchpoint
	stale    bool // the process has other watches than these
}

type watchpoint struct {
	*debugger.Breakpoint
	status debugger.Status
}

// NewWatchpoints makes an empty set.
func NewWatchpoints(listener Listener, t *target.Target) *Watchpoints {
	return &Watchpoints{listener: listener, target: t}
}

// Set replaces them. New ones are pending until Sync.
func (w *Watchpoints) Set(breakpoints []*debugger.Breakpoint) {
	all := make([]*watchpoint, len(breakpoints))
	for i, breakpoint := range breakpoints {
		all[i] = w.find(breakpoint)
		if all[i] == nil {
			all[i] = &watchpoint{Breakpoint: breakpoint}
		}
	}
	w.all = all
	w.stale = true
}

func (w *Watchpoints) find(breakpoint *debugger.Breakpoint) *watchpoint {
	i := slices.IndexFunc(w.all, func(point *watchpoint) bool { return point.Breakpoint == breakpoint })
	if i < 0 {
		return nil
	}
	return w.all[i]
}

// Status gives what has become of a breakpoint, if it is one of these.
func (w *Watchpoints) Status(breakpoint *debugger.Breakpoint) (debugger.Status, bool) {
	point := w.find(breakpoint)
	if point == nil {
		return debugger.Status{}, false
	}
	return point.status, true
}

// AnyBound reports whether some memory is being watched.
func (w *Watchpoints) AnyBound() bool {
	return slices.ContainsFunc(w.all, func(point *watchpoint) bool { return point.status.Bound })
}

// Sync binds as many as fit, in order. The process must be stopped.
func (w *Watchpoints) Sync() {
	if !w.stale {
		return
	}
	w.stale = false
	process := w.target.Process
	_ = process.SetWatches(nil) // a failure shows with the first that is wanted
	var watches []backend.Watch
	for _, point := range w.all {
		if point.status.Failed {
			continue
		}
		more := append(watches, backend.Watch{Addr: point.Data.Addr, Size: point.Data.Type.Size(), Reads: point.Reads})
		if err := process.SetWatches(more); err != nil {
			point.status = debugger.Status{Failed: true, Message: fmt.Sprintf("%s cannot be watched: %v.", point.Data.Name, err)}
		} else {
			watches = more
			point.status = debugger.Status{Bound: true}
		}
		w.listener.BreakpointChanged(point.Breakpoint)
	}
}

// Fail ends them all, when their addresses have lost their meaning.
func (w *Watchpoints) Fail(why string) {
	for _, point := range w.all {
		point.status = debugger.Status{Failed: true, Message: why}
		w.listener.BreakpointChanged(point.Breakpoint)
	}
}

// Access is a thread's access to watched memory.
type Access struct {
	Breakpoint  *debugger.Breakpoint
	Description string
}

// At describes a hit, if it is an access that is worth a stop. together is all the hits that came with it.
func (w *Watchpoints) At(hit backend.Hit, together []backend.Hit) (Access, bool) {
	const wordSize = 8
	i := slices.IndexFunc(w.all, func(point *watchpoint) bool { return point.status.Bound && point.Data.Addr == hit.Addr })
	if i < 0 {
		return Access{}, false
	}
	point := w.all[i]
	name, after := point.Data.Name, w.show(point.Data, hit.After)
	isShared := slices.ContainsFunc(together, func(other backend.Hit) bool {
		return other.Access && other.Addr == hit.Addr && other.Thread != hit.Thread
	})
	access := Access{Breakpoint: point.Breakpoint}
	switch {
	case isShared: // the processor reports each access afterwards, so what each thread found there is unknown
		access.Description = fmt.Sprintf("%s was accessed by several threads at once, and is now %s", name, after)
	case hit.Before != hit.After:
		access.Description = fmt.Sprintf("%s changed from %s to %s", name, w.show(point.Data, hit.Before), after)
	case !point.Reads && point.Data.Type.Size() > wordSize: // it is written a part at a time, and the rest may follow
		return Access{}, false
	default:
		access.Description = fmt.Sprintf("%s was accessed, and is still %s", name, after)
	}
	return access, true
}

// show gives the value that some bytes of a datum's own stand for.
func (w *Watchpoints) show(datum *debugger.Datum, bytes string) string {
	if bytes == "" {
		return types.Summary(types.Unavailable{Reason: "its memory could not be read"}, types.Style{})
	}
	mem := types.Overlay{Top: types.Bytes{Base: datum.Addr, Data: []byte(bytes)}, Rest: w.target.Memory()}
	return types.Summary(datum.Type.At(mem, datum.Addr), types.Style{})
}
