package engine

import (
	"time"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// pausePatience is how long a pause waits for optimised code to be entered again.
const pausePatience = 500 * time.Millisecond

// pauser turns the user's wish for a pause into a stop.
type pauser struct {
	*parts
	wanted bool
	// deadline, if set, is when the wait for a debug build gives way to a pause in optimised code.
	deadline time.Time
}

func (p *pauser) want() { p.wanted = true }

// forget follows any stop, which serves as the pause.
func (p *pauser) forget() {
	p.wanted = false
	p.deadline = time.Time{}
}

func (p *pauser) isWaiting() bool { return p.stepper.Reason() == debugger.ReasonPause }

func (p *pauser) isOverdue() bool { return p.isWaiting() && time.Now().After(p.deadline) }

// take gives a stop if one is due. If the busiest thread is in optimised code, it first lets the
// program run on into a debug build.
func (p *pauser) take() (debugger.Event, bool) {
	isDue := p.wanted || p.isOverdue()
	if !isDue || p.target.Modules.Index() == nil { // without an index, no stack can be shown
		return debugger.Event{}, false
	}
	thread := p.busiestThread()
	sites, isOptimised := p.target.Resumptions(thread)
	if !isOptimised && !p.target.IsInOptimisedCode(thread) || p.isOverdue() || p.plan.CoreFile != "" {
		return debugger.Event{Thread: thread, Reason: debugger.ReasonPause, Description: p.target.Investigate(thread, nil)}, true
	}
	p.wanted = false
	if !p.isWaiting() {
		p.awaitDebugBuild(sites)
	}
	return debugger.Event{}, false
}

func (p *pauser) awaitDebugBuild(sites []uint64) {
	p.stepper.AwaitDebugBuild(debugger.ReasonPause, sites)
	p.plant(false) // building takes time of its own
	p.deadline = time.Now().Add(pausePatience)
	time.AfterFunc(pausePatience, func() {
		defer panics.Log()
		p.target.Process.Interrupt()
	})
}

// busiestThread picks the thread to show: the one nearest to the user's code.
func (p *pauser) busiestThread() int {
	const farthest = 64
	best, nearest := p.target.Process.PID(), farthest
	for _, thread := range p.target.Process.Threads() {
		distance := 0
		for frame := range p.target.Frames(thread) {
			if frame.File != "" || frame.Task != "" {
				best, nearest = thread, distance
			}
			distance++
			if distance >= nearest {
				break
			}
		}
	}
	return best
}
