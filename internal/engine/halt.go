package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// Reason is why the program stopped, in the protocol's words.
type Reason string

// The reasons.
const (
	ReasonBreakpoint Reason = "breakpoint"
	ReasonFunction   Reason = "function breakpoint"
	ReasonData       Reason = "data breakpoint"
	ReasonStep       Reason = "step"
	ReasonPause      Reason = "pause"
	ReasonException  Reason = "exception"
	ReasonEntry      Reason = "entry"
)

// Stop is a halt that the user is to see.
type Stop struct {
	Thread      int
	Reason      Reason
	Breakpoints []int // the ids of those that were hit
	Exception   *Exception
	// Description, if set, says more than the reason.
	Description string
	// Returned is the result of the call that a step has left, if it is known.
	Returned *types.Field
}

func (s Stop) endsStep() bool {
	return s.Reason == ReasonStep || s.Reason == ReasonPause || s.Reason == ReasonEntry
}

// Halt is the process coming to rest, for whatever reason.
type Halt struct {
	stop backend.Stop
	err  error
}

// Halts delivers what must be passed to Handle.
func (e *Engine) Halts() <-chan Halt { return e.halts }

func (e *Engine) resume() {
	e.syncTraps()
	if armed := e.armed; armed != nil {
		e.armed = nil
		armed()
	}
	e.state, e.memory = Running, nil
	clear(e.accessed)
	go func(process backend.Process) {
		stop, err := process.Continue()
		e.halts <- Halt{stop, err}
	}(e.process)
}

// Handle deals with a halt.
func (e *Engine) Handle(halt Halt) {
	e.state = Stopped
	if halt.err != nil {
		e.passOnNotices()
		e.end(halt.err)
		return
	}
	e.memory = types.NewCache(e.process)
	e.passOnNotices() // what a runtime has heard may bear on the code and the stacks
	if halt.stop.NewImage {
		e.loadImage()
	}
	for _, hit := range halt.stop.Hits {
		for _, watcher := range runtimesThatAre[Watcher](e) {
			e.traps.stale = watcher.Observe(hit) || e.traps.stale
		}
		e.applyChange(e.index.Update(hit.Addr))
		if stop, ok := e.examine(hit); ok {
			e.queued = append(e.queued, stop)
		}
	}
	// The thread being stepped comes first. A pause cannot be shown until there is an index.
	if e.step != nil {
		if i := slices.IndexFunc(e.queued, func(stop Stop) bool { return stop.Thread == e.step.thread }); i > 0 {
			e.queued[0], e.queued[i] = e.queued[i], e.queued[0]
		}
	}
	if (e.pauseWanted || e.step.isOverdue()) && len(e.queued) == 0 && e.index != nil {
		e.pause()
	}
	e.passOnNotices()
	e.proceed()
}

// proceed reports the next queued stop that still holds, or else resumes.
func (e *Engine) proceed() {
	for len(e.queued) > 0 {
		stop := e.queued[0]
		e.queued = e.queued[1:]
		if len(stop.Breakpoints) == 0 || slices.ContainsFunc(stop.Breakpoints, e.breakpoints.has) {
			e.pauseWanted = false
			e.setStep(nil)
			e.queued = slices.DeleteFunc(e.queued, Stop.endsStep) // a step that any thread may end is over for all
			e.leaveGuards()
			e.refreshThreads()
			e.listener.Stopped(stop)
			return
		}
	}
	e.resume()
}

// examine decides whether a hit is a stop.
func (e *Engine) examine(hit backend.Hit) (Stop, bool) {
	stop := Stop{Thread: hit.Thread}
	if e.terminating || e.muted[hit.Thread] > 0 && hit.Fault == nil {
		return stop, false
	}
	if hit.Access {
		return e.examineAccess(hit)
	}
	if e.traps.raises[hit.Addr] {
		stop.Reason, stop.Exception = ReasonException, e.newException(hit)
		return stop, stop.Exception != nil
	}
	if hit.Fault != nil {
		stop.Reason, stop.Exception = ReasonException, e.faultException(hit)
		return stop, stop.Exception != nil
	}
	for _, breakpoint := range e.breakpointsHit(hit) {
		stop.Breakpoints = append(stop.Breakpoints, breakpoint.ID)
		if stop.Reason = cmp.Or(stop.Reason, ReasonFunction); breakpoint.Function == "" {
			stop.Reason = ReasonBreakpoint
		}
	}
	if stop.Breakpoints != nil {
		return stop, true
	}
	if e.step != nil {
		step := e.step
		ends := e.stepEnds(hit)
		stop.Reason, stop.Returned = step.reason, step.returned
		return stop, ends
	}
	return stop, false
}

func (e *Engine) breakpointsHit(hit backend.Hit) []*Breakpoint {
	found := e.breakpoints.at(hit.Addr)
	if found == nil {
		return nil
	}
	top, ok := e.topFrame(hit.Thread)
	if !ok || e.step.awaitsOtherThan(top.Task) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(found), func(b *Breakpoint) bool { return !e.stopsFor(b, top) })
}

func (e *Engine) passOnNotices() {
	for _, runtime := range e.runtimes {
		for _, notice := range runtime.Notices() {
			e.listener.Notice(notice)
		}
	}
}

func (e *Engine) end(err error) {
	exit, ok := errors.AsType[*backend.Exit](err)
	if !ok && e.plan.IsAttach() {
		e.noticef("The debugger lost control of the program, and detached from it: %v", err)
		_ = e.Detach() // nothing more can be done about it
	} else if !ok {
		e.noticef("The debugger lost control of the program, and ended it: %v", err)
		_ = e.Close() // nothing more can be done about it
	}
	e.state = Ended
	e.reviewBreakpoints()
	e.setThreads(nil)
	e.listener.Ended(exit)
}
