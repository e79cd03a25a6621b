package engine

import (
	"context"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

// examiner decides which hits are stops.
type examiner struct {
	*parts
	muted     map[int]int // by thread, how many times
	vainTraps map[*debugger.Breakpoint]int
}

func newExaminer(p *parts) *examiner {
	return &examiner{parts: p, muted: map[int]int{}, vainTraps: map[*debugger.Breakpoint]int{}}
}

func (x *examiner) mute(thread int) (unmute func()) {
	x.muted[thread]++
	return func() { x.muted[thread]-- }
}

// examine may release the lock. Once a condition has been interrupted, it does not touch the process again.
func (x *examiner) examine(ctx context.Context, hit backend.Hit, together []backend.Hit) (debugger.Event, bool) {
	switch {
	case x.muted[hit.Thread] > 0 && hit.Fault == nil:
		return debugger.Event{}, false
	case hit.Access:
		return x.examineAccess(ctx, hit, together)
	case x.exceptions.IsRaise(hit.Addr):
		return exceptionStop(hit.Thread, x.exceptions.At(hit.Thread))
	case hit.Fault != nil:
		return exceptionStop(hit.Thread, x.faults.At(hit))
	case x.halts[hit.Addr]:
		return debugger.Event{Thread: hit.Thread, Reason: debugger.ReasonBreakpoint}, true
	}
	if stop, stops := x.examineBreakpoints(ctx, hit); stops {
		return stop, true
	}
	return x.stepper.Ends(hit)
}

func exceptionStop(thread int, exception *debugger.Exception) (debugger.Event, bool) {
	return debugger.Event{Thread: thread, Reason: debugger.ReasonException, Exception: exception}, exception != nil
}

// interruptedStop is for a condition that may hold, and so must not be passed.
func interruptedStop(thread int, breakpoint *debugger.Breakpoint) (debugger.Event, bool) {
	return debugger.Event{Thread: thread, Reason: debugger.ReasonPause, Breakpoints: []*debugger.Breakpoint{breakpoint}}, true
}

func (x *examiner) examineBreakpoints(ctx context.Context, hit backend.Hit) (debugger.Event, bool) {
	found := x.breakpoints.ByAddress()[hit.Addr]
	if found == nil {
		return debugger.Event{}, false
	}
	top, ok := x.target.Top(hit.Thread)
	if !ok || x.stepper.Passes(top.Task) {
		return debugger.Event{}, false
	}
	stop := debugger.Event{Thread: hit.Thread, Reason: debugger.ReasonFunction}
	for _, breakpoint := range found {
		switch x.host.Hit(ctx, breakpoint, x.target.Environment(hit.Thread, top)) {
		case debugger.Interrupted:
			return interruptedStop(hit.Thread, breakpoint)
		case debugger.Break:
			stop.Breakpoints = append(stop.Breakpoints, breakpoint)
			if breakpoint.Function == "" {
				stop.Reason = debugger.ReasonBreakpoint
			}
		case debugger.Pass:
			x.notePass(breakpoint)
		}
	}
	return stop, stop.Breakpoints != nil
}

func (x *examiner) examineAccess(ctx context.Context, hit backend.Hit, together []backend.Hit) (debugger.Event, bool) {
	access, ok := x.watchpoints.At(hit, together)
	if !ok {
		return debugger.Event{}, false
	}
	verdict := x.host.Hit(ctx, access.Breakpoint, x.innermostEvaluator(hit.Thread))
	if verdict == debugger.Interrupted {
		return interruptedStop(hit.Thread, access.Breakpoint)
	}
	stop := debugger.Event{
		Thread:      hit.Thread,
		Reason:      debugger.ReasonData,
		Breakpoints: []*debugger.Breakpoint{access.Breakpoint},
		Description: access.Description,
	}
	return stop, verdict == debugger.Break
}

// innermostEvaluator skips any library function that made an access on the user's behalf.
func (x *examiner) innermostEvaluator(thread int) debugger.Evaluator {
	for frame := range x.target.Frames(thread) {
		if frame.Scopes != nil {
			return x.target.Environment(thread, frame)
		}
	}
	return nil
}
