package engine

import (
	"slices"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// syncInterest tells the runtimes what they must build for debugging.
func (e *Engine) syncInterest() {
	var interest Interest
	for _, b := range e.breakpoints.all {
		switch {
		case b.Status.Failed:
		case b.Source == "":
			interest.Functions = append(interest.Functions, b.Function)
		default:
			interest.Lines = append(interest.Lines, Site{File: b.realPath, Line: b.Line})
		}
	}
	interest.All = slices.ContainsFunc(e.breakpoints.data, func(b *Breakpoint) bool { return b.Status.Bound })
	if e.step != nil {
		interest.All = interest.All || e.step.reason == ReasonEntry
		interest.Running = e.step.awaitsDebugBuild
	}
	if e.terminating {
		interest = Interest{}
	}
	for _, rebuilder := range runtimesThatAre[Rebuilder](e) {
		rebuilder.Look(interest)
	}
}

func (e *Engine) recording(thread int) (Recording, bool) {
	for _, recorder := range runtimesThatAre[Recorder](e) {
		if recording, ok := recorder.Recording(thread, e.memory); ok {
			return recording, true
		}
	}
	return Recording{}, false
}

// investigate gives "" unless the thread is in optimised code.
func (e *Engine) investigate(thread int, fault *backend.Fault) string {
	for _, recorder := range runtimesThatAre[Recorder](e) {
		if recording, _ := recorder.Recording(thread, e.memory); recording.IsOptimised {
			return recorder.Investigate(thread, fault, e.memory)
		}
	}
	return ""
}

// pausePatience is how long a pause waits for optimised code to be entered again.
const pausePatience = 500 * time.Millisecond

// pause queues a stop. If the busiest thread is in optimised code, it first lets the program run on into a debug build.
func (e *Engine) pause() {
	thread := e.busiestThread()
	recording, _ := e.recording(thread)
	if !recording.IsOptimised || e.step.isOverdue() || e.plan.CoreFile != "" {
		e.queued = append(e.queued, Stop{Thread: thread, Reason: ReasonPause, Description: e.investigate(thread, nil)})
		return
	}
	e.pauseWanted = false
	if e.step != nil && e.step.reason == ReasonPause {
		return
	}
	waiting := &step{kind: StepIn, reason: ReasonPause, awaitsDebugBuild: true}
	e.setStep(waiting)
	e.syncTraps() // building takes time of its own
	waiting.deadline = time.Now().Add(pausePatience)
	time.AfterFunc(pausePatience, e.process.Interrupt)
}

func (s *step) isOverdue() bool {
	return s != nil && !s.deadline.IsZero() && time.Now().After(s.deadline)
}
