package stepping

import (
	"slices"
	"sync"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// step is where one step may end, and the rules by which it does.
type step struct {
	target *target.Target
	kind   debugger.StepKind
	thread int // 0 for any
	// canHandOver means that an interpreter's own debugger can go on with it.
	canHandOver func() bool

	// from is the user's frame that the step is in. Without one, it waits for a function's entry.
	from           *target.Frame
	sites, returns []uint64
	// awaited has the calls that are in optimised code, and so will show up in new frames. For each it
	// gives the Depth that the step's frame, or its innermost one, will then have.
	awaited map[uint64]int
	// leave is the return address to watch: it counts once the stack pointer has reached leaveSP.
	leave, leaveSP uint64
	// handsOver means that leave is in the interpreter.
	handsOver bool
	returned  *types.Field
}

// outcome is what a hit means to a step.
type outcome int

const (
	goesOn    outcome = iota
	moved             // it goes on, and needs other traps
	arrived           // it ends here, with a stop
	ranOut            // it has nowhere left to end
	handsOver         // the interpreter's debugger must go on with it
)

// entryStep ends where a thread, or any if that is 0, enters one of the user's functions.
func entryStep(t *target.Target, thread int) *step {
	return &step{target: t, kind: debugger.StepIn, thread: thread}
}

// addressStep ends when a thread reaches an address with no more on its stack than now.
func addressStep(t *target.Target, thread int, addr, sp uint64) *step {
	return &step{target: t, kind: debugger.StepOut, thread: thread, leave: addr, leaveSP: sp}
}

// lineStep is a step from where a thread stands. It is nil if the thread's task has finished.
func lineStep(t *target.Target, thread int, kind debugger.StepKind, canHandOver func() bool) *step {
	s := &step{target: t, kind: kind, thread: thread, canHandOver: canHandOver}
	switch {
	case !s.aim(false):
		s.kind = debugger.StepIn
	case s.from.Finished:
		return nil
	}
	return s
}

func (s *step) threadID() int { return s.thread }

func (s *step) result() *types.Field { return s.returned }

// isInUserCode reports whether the step has a frame to go on from.
func (s *step) isInUserCode() bool { return s.from != nil }

// awaitsEntry reports whether only a function's entry can end the step.
func (s *step) awaitsEntry() bool { return s.from == nil && s.leave == 0 }

// wouldEndAt reports whether a trap at an address would count as a new visit to the step's own line.
func (s *step) wouldEndAt(addr uint64) bool {
	return slices.Contains(s.sites, addr) && s.from != nil && s.from.LineEvents
}

// passes reports whether a task is only running ahead of the one being stepped.
func (s *step) passes(task string) bool {
	if s.from == nil || s.from.Task == "" || task == "" || task == s.from.Task {
		return false
	}
	// Then the stepped task will not be seen again, and breakpoints are all that is left to stop at.
	leavesTask := s.from.Last || s.kind == debugger.StepOut && s.from.Depth == 0 && s.leave == 0
	return !leavesTask
}

func (s *step) traps() []uint64 {
	traps := slices.Concat(s.sites, s.returns)
	if s.leave != 0 {
		traps = append(traps, s.leave)
	}
	if s.kind == debugger.StepIn {
		for code := range s.target.Modules.AllCode() {
			traps = append(traps, code.Entries()...)
		}
	}
	return traps
}

// aim sets the step's traps from the thread's innermost user frame. It reports whether there is anywhere to end.
func (s *step) aim(afterReturn bool) bool {
	s.from, s.sites, s.returns = nil, nil, nil
	s.leave, s.handsOver = 0, false
	s.awaited = map[uint64]int{}
	frames := s.target.Frames(s.thread)
	if afterReturn {
		frames = s.target.FramesAfterReturn(s.thread)
	}
	interprets := s.interpreterTest()
	var inner target.Frame
	for frame := range frames {
		switch {
		case s.from == nil && frame.File != "":
			s.startIn(frame)
		case s.from != nil && frame.Machine == s.from.Machine: // a call that the step's is inlined in
			s.await(frame)
		case s.from != nil && s.from.Resumes != nil && frame.Machine.CFA <= s.from.Call: // it only passes the call between copies
		case s.from != nil && (s.kind != debugger.StepOut || frame.File != ""):
			s.leave, s.leaveSP = frame.Machine.PC(), inner.Machine.CFA
			return true
		case (s.from != nil || afterReturn) && interprets(frame.Machine):
			s.leave, s.handsOver = frame.Machine.PC(), true
			s.leaveSP, _ = frame.Machine.Register(backend.RSP) // known in every frame
			return true
		}
		inner = frame
	}
	return s.from != nil
}

func (s *step) startIn(frame target.Frame) {
	s.from = &frame
	if frame.Resumes != nil {
		s.await(frame)
		return
	}
	code := s.target.Modules.Code(frame.Machine.Module)
	position := frame.Machine.Position()
	isInlined := frame.Depth > 0 // so that it returns with no return instruction
	if s.kind != debugger.StepOut || isInlined {
		s.sites = code.Steps(position)
	}
	returner, ok := code.(target.Returner)
	if ok && (s.kind == debugger.StepOut || isInlined) {
		s.returns = returner.Returns(position)
	}
}

// await takes the frames of the step's machine frame, going outwards.
func (s *step) await(frame target.Frame) {
	if _, isKnown := s.awaited[frame.Call]; isKnown {
		s.awaited[frame.Call]++
		return
	}
	switch {
	case frame.Resumes != nil:
		s.sites = append(s.sites, frame.Resumes()...)
	case s.from.Resumes != nil: // optimised code may be inlined in code that is not
		s.sites = append(s.sites, s.target.Modules.Code(frame.Machine.Module).Steps(frame.Machine.Position())...)
	default:
		return
	}
	s.awaited[frame.Call] = 0
}

// interpreterTest recognises, going outwards, the machine frame in which the step can be handed over.
func (s *step) interpreterTest() func(*symbols.Frame) bool {
	calls := sync.OnceValue(func() []target.InterpretedCall { return s.target.InterpretedCalls(s.thread) })
	return func(machine *symbols.Frame) bool {
		return s.canHandOver() && len(calls()) > 0 && machine.CFA > calls()[0].StackAddr
	}
}

// judge takes each hit that is no stop for another reason.
func (s *step) judge(hit backend.Hit) outcome {
	switch {
	case s.thread != 0 && s.thread != hit.Thread:
		return goesOn
	case !s.hasLeft(hit):
		return s.judgeSite(hit)
	case s.handsOver:
		return handsOver
	case s.kind == debugger.StepOut:
		return arrived
	case !s.aim(true): // out of the user's outermost frame
		return ranOut
	case s.handsOver && s.leave == hit.Addr:
		return handsOver
	}
	// The return address may itself be where the caller's next line begins.
	if result := s.judgeSite(hit); result != goesOn {
		return result
	}
	return moved
}

// hasLeft reports whether the call that the step is in has just returned.
func (s *step) hasLeft(hit backend.Hit) bool {
	if hit.Addr != s.leave {
		return false
	}
	registers, err := s.target.Process.Registers(hit.Thread)
	if err != nil || registers.SP() < s.leaveSP { // or it is a deeper call of the same function
		return false
	}
	if s.from == nil || s.from.Task == "" {
		return true
	}
	top, _ := s.target.Top(hit.Thread)
	return top.Task == "" || top.Task == s.from.Task
}

func (s *step) judgeSite(hit backend.Hit) outcome {
	top, ok := s.target.Top(hit.Thread)
	_, isAwaited := s.awaited[top.Call]
	switch {
	case !ok || top.File == "":
		return goesOn
	case s.from == nil && slices.Contains(s.sites, hit.Addr):
		return arrived
	case isAwaited && slices.Contains(s.sites, hit.Addr):
		return s.judgeAwaited(top)
	case top.Finished && s.from != nil && top.Task == s.from.Task:
		return ranOut
	case s.from == nil || top.Machine.CFA < s.from.Machine.CFA:
		return arrivedIf(s.entersAt(top, hit.Addr))
	case slices.Contains(s.returns, hit.Addr):
		return s.judgeReturn(top)
	}
	return arrivedIf(slices.Contains(s.sites, hit.Addr) && s.endsIn(top))
}

// judgeAwaited judges a line of a call that has left optimised code.
func (s *step) judgeAwaited(top target.Frame) outcome {
	depth := s.awaited[top.Call]
	switch {
	case top.Depth > depth:
		return arrivedIf(s.kind == debugger.StepIn)
	case s.kind != debugger.StepOut || top.Call != s.from.Call || top.Depth < depth:
		return arrived
	}
	s.aim(false)
	return moved
}

func arrivedIf(ends bool) outcome {
	if ends {
		return arrived
	}
	return goesOn
}

// entersAt judges a hit in a deeper machine frame than the step's.
func (s *step) entersAt(top target.Frame, addr uint64) bool {
	isOtherTask := s.from != nil && s.from.Task != "" && s.from.Task != top.Task
	if s.kind != debugger.StepIn || isOtherTask {
		return false
	}
	code := s.target.Modules.Code(top.Machine.Module)
	return code != nil && slices.Contains(code.Entries(), addr)
}

// judgeReturn judges the end of a call in the step's own machine frame.
func (s *step) judgeReturn(top target.Frame) outcome {
	hasLeft := top.Depth < s.from.Depth
	switch {
	case hasLeft && s.kind == debugger.StepOut:
		return arrived
	case hasLeft: // or the next inlined call would pass for this one
		s.aim(false)
		return moved
	case s.kind == debugger.StepOut && top.Result != nil && top.Depth == s.from.Depth:
		s.returned = &types.Field{Name: "(return) " + top.Name, Value: s.resultOf(top)}
	}
	return goesOn
}

// endsIn judges a site of the stepped function, in the step's own machine frame or an outer one.
func (s *step) endsIn(top target.Frame) bool {
	from := s.from
	switch {
	case top.Machine.CFA > from.Machine.CFA: // after a longjmp
		return true
	case top.Task != from.Task && from.Task != "":
		return false
	case top.Depth != from.Depth:
		return top.Depth < from.Depth || s.kind == debugger.StepIn
	case s.kind == debugger.StepOut:
		return false
	}
	return top.LineEvents || top.Line != from.Line || top.File != from.File
}
