// Package stepping decides where a step ends.
//
// A step never runs instruction by instruction. It plants traps wherever it might end, lets every
// thread run, and judges each hit by the frame that it is in.
package stepping

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/engine/traps"
)

// Stepper has at most one step under way.
type Stepper struct {
	target   *target.Target
	traps    *traps.Set
	notify   func(text string)
	handover *handover

	step   *step // nil if there is none
	reason debugger.Reason
	callee *callee // nil unless the step is aimed at one
	// awaitsDebugBuild means that the step began in optimised code, and ends where that is next entered.
	awaitsDebugBuild bool
}

// New invalidates the traps whenever its own have changed.
func New(t *target.Target, set *traps.Set, notify func(text string)) *Stepper {
	return &Stepper{target: t, traps: set, notify: notify, handover: newHandover(t)}
}

func (s *Stepper) set(next *step, reason debugger.Reason) {
	if s.step != nil || next != nil {
		s.traps.Invalidate()
	}
	if next == nil {
		reason = ""
	}
	s.step = next
	s.reason = reason
	s.callee = nil
	s.awaitsDebugBuild = false
}

// Begin prepares a step by lines.
func (s *Stepper) Begin(thread int, kind debugger.StepKind) error {
	registers, err := s.target.Process.Registers(thread)
	if err != nil {
		return err
	}
	if s.target.IsInOptimisedCode(thread) {
		s.AwaitDebugBuild(debugger.ReasonStep, nil)
		return nil
	}
	s.set(lineStep(s.target, thread, kind, s.handover.isPossible), debugger.ReasonStep)
	// A paused thread may stand just before a trap that is about to be planted.
	pc := registers.PC()
	if s.step != nil && s.step.wouldEndAt(pc) && !s.traps.IsPlanted(pc) {
		return s.target.Process.Step(thread)
	}
	return nil
}

// BeginInstruction steps one instruction, or with StepOver one call. Only that thread runs, and the step
// is then done, unless the instruction may take long or wait for another thread.
func (s *Stepper) BeginInstruction(thread int, kind debugger.StepKind) (done bool, err error) {
	registers, err := s.target.Process.Registers(thread)
	if err != nil {
		return false, err
	}
	next := s.target.Decode(registers.PC())
	if next.IsSystemCall || next.IsCall && kind == debugger.StepOver {
		s.set(addressStep(s.target, thread, next.End(), registers.SP()), debugger.ReasonStep)
		return false, nil
	}
	return true, s.target.StepInstruction(thread)
}

// AwaitEntry makes a thread, or any if that is 0, stop when it enters the user's code.
func (s *Stepper) AwaitEntry(thread int, reason debugger.Reason) {
	s.set(entryStep(s.target, thread), reason)
}

// AwaitDebugBuild is AwaitEntry for the optimised code that is running now, which must be rebuilt for it.
// The step also ends at any of some sites.
func (s *Stepper) AwaitDebugBuild(reason debugger.Reason, sites []uint64) {
	s.AwaitEntry(0, reason)
	s.step.sites = sites
	s.awaitsDebugBuild = true
}

// Cancel ends any step.
func (s *Stepper) Cancel() { s.set(nil, "") }

// Abandon is Cancel, except that the wait for the program's entry goes on. It reports whether it ended a step.
func (s *Stepper) Abandon() bool {
	if s.step == nil || s.reason == debugger.ReasonEntry {
		return false
	}
	s.Cancel()
	return true
}

// NoteNewImage follows an exec.
func (s *Stepper) NoteNewImage() {
	s.Abandon()
	s.handover = newHandover(s.target)
}

// Reason is what the step's stop will be for, or "" if there is no step.
func (s *Stepper) Reason() debugger.Reason { return s.reason }

// Thread is the one being stepped, or 0.
func (s *Stepper) Thread() int {
	if s.step == nil {
		return 0
	}
	return s.step.threadID()
}

// AwaitsDebugBuild reports whether the step came of AwaitDebugBuild.
func (s *Stepper) AwaitsDebugBuild() bool { return s.awaitsDebugBuild }

// AwaitsEntry reports whether the step is of a thread in none of the user's compiled code.
func (s *Stepper) AwaitsEntry() bool { return s.step != nil && s.step.awaitsEntry() }

// IsInUserCode reports whether there is a step in the user's compiled code.
func (s *Stepper) IsInUserCode() bool { return s.step != nil && s.step.isInUserCode() }

// Passes reports whether a task passes its breakpoints, since another that shares its thread is being stepped.
func (s *Stepper) Passes(task string) bool { return s.step != nil && s.step.passes(task) }

// Traps gives the addresses at which the step might end.
func (s *Stepper) Traps() []uint64 {
	if s.step == nil {
		return nil
	}
	return append(s.step.traps(), s.callee.traps()...)
}

// Ends judges a hit, and gives the stop if the step has arrived.
func (s *Stepper) Ends(hit backend.Hit) (debugger.Event, bool) {
	if s.step == nil {
		return debugger.Event{}, false
	}
	if s.callee.isEntered(hit) {
		return debugger.Event{Thread: hit.Thread, Reason: s.reason}, true
	}
	switch s.step.judge(hit) {
	case arrived:
		return debugger.Event{Thread: hit.Thread, Reason: s.reason, Returned: s.step.result()}, true
	case moved:
		s.traps.Invalidate()
	case ranOut:
		s.Cancel()
	case handsOver:
		s.handover.results[hit.Thread] = s.step.result()
		s.Cancel()
		if err := s.handover.begin(hit.Thread); err != nil {
			s.notify(fmt.Sprintf("The step cannot go on in the interpreter: %v", err))
		}
	case goesOn:
	}
	return debugger.Event{}, false
}
