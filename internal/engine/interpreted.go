package engine

import (
	"slices"
	"sync"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

func (e *Engine) interpretedCalls(thread int) (calls []InterpretedCall) {
	for _, interpreter := range runtimesThatAre[Interpreter](e) {
		calls = append(calls, interpreter.Calls(thread, e.memory)...)
	}
	return calls
}

func (e *Engine) reentryCode() []byte {
	for _, successor := range runtimesThatAre[Successor](e) {
		return successor.Reentry()
	}
	return nil
}

// interpreterTest recognises, going outwards, the machine frame in which a step can be handed over.
func (e *Engine) interpreterTest(thread int) func(*symbols.Frame) bool {
	calls := sync.OnceValue(func() []InterpretedCall { return e.interpretedCalls(thread) })
	return func(machine *symbols.Frame) bool {
		return e.reentryCode() != nil && len(calls()) > 0 && machine.CFA > calls()[0].StackAddr
	}
}

func (e *Engine) handOver(thread int) {
	e.setStep(nil)
	err := runtimesThatAre[Successor](e)[0].PrepareReentry()
	if err == nil && e.reentry == 0 {
		e.reentry, err = e.process.AddCode(0, func(uint64) []byte { return e.reentryCode() })
	}
	if err == nil {
		err = e.process.Call(thread, e.reentry)
	}
	if err != nil {
		e.noticef("The step cannot go on in the interpreter: %v", err)
	}
}

// StepIntoCode makes a thread stop if it enters the user's code, until the next stop or CancelStep.
// The program is running; armed is called once the thread cannot be missed.
func (e *Engine) StepIntoCode(thread int, armed func()) {
	e.armed = armed
	e.setStep(&step{kind: StepIn, reason: ReasonStep, thread: thread})
	e.refreshTraps()
}

// StepAwaitsEntry reports whether the step is of a thread in none of the user's compiled code.
func (e *Engine) StepAwaitsEntry() bool {
	return e.step != nil && e.step.from == nil && e.step.leave == 0
}

// IsSteppingOtherThan reports whether another thread has yet to finish a step in compiled code.
func (e *Engine) IsSteppingOtherThan(thread int) bool {
	return e.step != nil && e.step.from != nil && e.step.thread != thread
}

// Mute lets a thread pass breakpoints and exceptions, until the result is called.
func (e *Engine) Mute(thread int) (unmute func()) {
	muted := e.muted
	muted[thread]++
	return func() { muted[thread]-- }
}

// CancelStep ends any step. The program may be running.
func (e *Engine) CancelStep() {
	if e.step != nil && e.step.reason != ReasonEntry {
		e.setStep(nil)
		e.refreshTraps()
	}
}

// withInterpreted makes a stack read like a traceback: it puts the interpreted calls in the place of
// the machinery that runs them. Whatever is further in than the first call with a source stays.
func (e *Engine) withInterpreted(thread int, native []Frame) []Frame {
	calls := e.interpretedCalls(thread)
	var merged []Frame
	isPast := func(machine *symbols.Frame) bool { return machine.CFA == 0 || machine.CFA > calls[0].StackAddr }
	hides := len(calls) > 0
	for _, frame := range native {
		for ; len(calls) > 0 && isPast(frame.Machine); calls = calls[1:] {
			merged = append(merged, calls[0].Frame)
		}
		if frame.File != "" || !hides || !slices.ContainsFunc(merged, func(inner Frame) bool { return inner.File != "" }) {
			merged = append(merged, frame)
		}
	}
	for _, call := range calls {
		merged = append(merged, call.Frame)
	}
	return merged
}
