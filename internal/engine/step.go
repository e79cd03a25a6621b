package engine

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// StepKind is a way to step.
type StepKind int

// The kinds of step.
const (
	StepOver StepKind = iota
	StepIn
	StepOut
)

// A step never runs instruction by instruction. It plants traps wherever it might end, lets every
// thread run, and judges each hit by the frame that it is in.
type step struct {
	kind   StepKind
	reason Reason
	thread int // 0 for any

	// from is the user's frame that the step is in. Without one, it waits for a function's entry.
	from           *Frame
	sites, returns []uint64
	// leave is the return address to watch: it counts once the stack pointer has reached leaveSP.
	leave, leaveSP uint64
	returned       *types.Field
	// handsOver means that leave is in the interpreter, where the Successor goes on with the step.
	handsOver bool
	// awaitsDebugBuild means that it began in optimised code, and ends where that is next entered.
	awaitsDebugBuild bool
	deadline         time.Time // if set, when it gives way to a pause
}

// Step prepares a step of a stopped thread, which Continue then runs.
func (e *Engine) Step(thread int, kind StepKind) error {
	registers, err := e.process.Registers(thread)
	if err != nil {
		return err
	}
	if e.plan.CoreFile != "" {
		return errors.New("a core file cannot be stepped")
	}
	s := &step{kind: kind, reason: ReasonStep, thread: thread}
	switch recording, _ := e.recording(thread); {
	case recording.IsOptimised:
		s.kind, s.thread, s.awaitsDebugBuild = StepIn, 0, true
	case !e.aim(s, false):
		s.kind = StepIn
	case s.from.Finished:
		return nil
	}
	e.setStep(s)
	// A paused thread may stand just before a trap that is about to be planted.
	if pc := registers.PC(); slices.Contains(s.sites, pc) && !e.traps.planted[pc] && s.from.LineEvents {
		return e.process.Step(thread)
	}
	return nil
}

// awaitsOtherThan reports whether a task is only taking its turn before the one being stepped.
func (s *step) awaitsOtherThan(task string) bool {
	if s == nil || s.from == nil || s.from.Task == "" || task == "" || task == s.from.Task {
		return false
	}
	return !s.from.Last && (s.kind != StepOut || s.from.depth > 0 || s.leave != 0)
}

func (e *Engine) setStep(s *step) {
	e.traps.stale = e.traps.stale || e.step != nil || s != nil
	e.step = s
}

// aim sets the step's traps from the thread's innermost user frame, if it has one.
func (e *Engine) aim(s *step, inCall bool) bool {
	s.from, s.sites, s.returns, s.leave, s.handsOver = nil, nil, nil, 0, false
	interprets := e.interpreterTest(s.thread)
	e.traps.stale = true
	var inner Frame
	for frame := range e.frames(s.thread, inCall) {
		switch {
		case s.from == nil && frame.File != "":
			s.from = &frame
			s.sites, s.returns = e.sitesFor(s.kind, frame)
		case s.from != nil && frame.Machine == s.from.Machine:
		case s.from != nil && (s.kind != StepOut || frame.File != ""):
			s.leave, s.leaveSP = frame.Machine.PC(), inner.Machine.CFA
			return true
		case (s.from != nil || inCall) && interprets(frame.Machine):
			s.leave, s.handsOver = frame.Machine.PC(), true
			s.leaveSP, _ = frame.Machine.Register(backend.RSP) // known in every frame
			return true
		}
		inner = frame
	}
	return s.from != nil
}

func (e *Engine) sitesFor(kind StepKind, frame Frame) (sites, returns []uint64) {
	code, position := e.code[frame.Machine.Module], frame.Machine.Position()
	if kind != StepOut || frame.depth > 0 {
		sites = code.Steps(position)
	}
	if returner, ok := code.(Returner); ok && (kind == StepOut || frame.depth > 0) {
		returns = returner.Returns(position)
	}
	return sites, returns
}

func (e *Engine) stepTraps() iter.Seq[uint64] {
	var traps []uint64
	if s := e.step; s != nil {
		traps = slices.Concat(s.sites, s.returns)
		if s.leave != 0 {
			traps = append(traps, s.leave)
		}
		if s.kind == StepIn {
			for _, code := range e.code {
				traps = append(traps, code.Entries()...)
			}
		}
	}
	return slices.Values(traps)
}

// stepEnds judges a hit.
func (e *Engine) stepEnds(hit backend.Hit) bool {
	s := e.step
	if s.thread != 0 && s.thread != hit.Thread {
		return false
	}
	if e.hasLeft(s, hit) {
		if s.kind == StepOut && !s.handsOver {
			return true
		}
		if !s.handsOver && !e.aim(s, true) { // out of the user's outermost frame
			e.setStep(nil)
			return false
		}
		if s.handsOver && s.leave == hit.Addr {
			e.handOver(hit.Thread)
			return false
		}
	}
	top, ok := e.topFrame(hit.Thread)
	if !ok || top.File == "" {
		return false
	}
	if top.Finished && s.from != nil && top.Task == s.from.Task {
		e.setStep(nil)
		return false
	}
	if s.from == nil || top.Machine.CFA < s.from.Machine.CFA {
		return s.kind == StepIn && (s.from == nil || s.from.Task == "" || s.from.Task == top.Task) && slices.Contains(e.code[top.Machine.Module].Entries(), hit.Addr)
	}
	if slices.Contains(s.returns, hit.Addr) {
		return e.endsAtReturn(s, top)
	}
	return slices.Contains(s.sites, hit.Addr) && s.endsIn(top)
}

// hasLeft reports whether the call that a step is in has just returned.
func (e *Engine) hasLeft(s *step, hit backend.Hit) bool {
	registers, err := e.process.Registers(hit.Thread)
	if err != nil || hit.Addr != s.leave || registers.SP() < s.leaveSP {
		return false
	}
	if s.from == nil || s.from.Task == "" {
		return true
	}
	top, _ := e.topFrame(hit.Thread)
	return top.Task == "" || top.Task == s.from.Task
}

// endsAtReturn judges the end of a call in the step's own machine frame.
func (e *Engine) endsAtReturn(s *step, top Frame) bool {
	hasLeft := top.depth < s.from.depth
	switch {
	case s.kind == StepOut && top.Result != nil && top.depth == s.from.depth:
		s.returned = &types.Field{Name: "(return) " + top.Name, Value: top.Result(e.process)}
	case s.kind != StepOut && hasLeft: // or the next inlined call would pass for this one
		e.aim(s, false)
	}
	return s.kind == StepOut && hasLeft
}

// endsIn judges a site of the stepped function, in the step's own machine frame or an outer one.
func (s *step) endsIn(top Frame) bool {
	from := s.from
	switch {
	case top.Machine.CFA > from.Machine.CFA: // after a longjmp
		return true
	case top.Task != from.Task && from.Task != "":
		return false
	case top.depth != from.depth:
		return top.depth < from.depth || s.kind == StepIn
	case s.kind == StepOut:
		return false
	}
	return top.LineEvents || top.Line != from.Line || top.File != from.File
}
