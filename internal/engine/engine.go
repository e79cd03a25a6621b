// Package engine is the debugger for compiled code. It controls the process, and leaves all that it
// knows of languages and compilers to its runtimes.
//
// Package target reads the process. Packages breakpoints and stepping say where it should stop, and
// package traps makes it. This one runs it, and passes each hit to them.
package engine

import (
	"errors"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/types"
)

// Engine debugs one run of a program.
type Engine struct {
	*parts
	runner   *runner
	examiner *examiner
	threads  *threadList
}

var _ debugger.Native = (*Engine)(nil)

// Launch makes the process. start receives the command once the runtimes have adjusted it.
func Launch(host debugger.Host, plan *launch.Plan, runtimes []Runtime, start backend.Launcher) (*Engine, error) {
	for _, runtime := range runtimes {
		if err := runtime.Prepare(plan); err != nil {
			return nil, err
		}
	}
	process, err := start(plan.Command())
	if err != nil {
		return nil, err
	}
	p := newParts(host, plan, target.New(process, runtimes))
	e := &Engine{parts: p, examiner: newExaminer(p), threads: &threadList{parts: p}}
	e.runner = newRunner(p, e, e.examiner, e.threads)
	return e, nil
}

// PID implements debugger.Native.
func (e *Engine) PID() int { return e.target.Process.PID() }

// State implements debugger.Native.
func (e *Engine) State() debugger.State { return e.runner.currentState() }

// Threads implements debugger.Native.
func (e *Engine) Threads() []debugger.Thread {
	if e.State() == debugger.Ended {
		return nil
	}
	return e.threads.list()
}

// SetBreakpoints implements debugger.Debugger.
func (e *Engine) SetBreakpoints(source string, breakpoints []*debugger.Breakpoint) {
	e.breakpoints.Set(source, breakpoints)
	e.runner.replant()
}

// SetDataBreakpoints implements debugger.Native. While the program runs, new ones are pending for a moment.
func (e *Engine) SetDataBreakpoints(breakpoints []*debugger.Breakpoint) {
	e.watchpoints.Set(breakpoints)
	if e.State() == debugger.Stopped {
		e.watchpoints.Sync()
	}
	e.runner.replant()
}

// SetExceptionFilters implements debugger.Native.
func (e *Engine) SetExceptionFilters(filters debugger.ExceptionFilters) {
	filters.Checks |= e.plan.CheckSet()
	e.exceptions.SetFilters(filters)
	e.runner.replant()
}

// Status implements debugger.Debugger.
func (e *Engine) Status(breakpoint *debugger.Breakpoint) debugger.Status {
	status, _ := e.status(breakpoint)
	return status
}

// Stack implements debugger.Debugger.
func (e *Engine) Stack(_ *debugger.Query, thread int) ([]debugger.Frame, error) {
	frames, err := e.target.Stack(thread)
	if err != nil {
		return nil, err
	}
	stop := e.runner.currentStop()
	if stop.Returned != nil && thread == stop.Thread {
		frames[0] = withLocal(frames[0], *stop.Returned)
	}
	shown := make([]debugger.Frame, len(frames))
	for i, frame := range frames {
		shown[i] = e.target.Shown(thread, frame)
	}
	return shown, nil
}

// withLocal puts a row first among a frame's variables, if it has any.
func withLocal(frame Frame, row types.Field) Frame {
	own := frame.Scopes
	if own == nil {
		return frame
	}
	frame.Scopes = func() []Scope {
		scopes := own()
		scopes[0].Variables = append([]types.Field{row}, scopes[0].Variables...)
		return scopes
	}
	return frame
}

// Start implements debugger.Native.
func (e *Engine) Start() {
	e.breakpoints.AnnounceFiles() // even if there are none
	e.runner.start()
}

// Continue implements debugger.Debugger.
func (e *Engine) Continue() { e.runner.resume() }

// Step implements debugger.Debugger.
func (e *Engine) Step(step debugger.Step) error {
	if e.plan.CoreFile != "" {
		return errors.New("a core file cannot be stepped")
	}
	if step.Into != nil {
		return e.stepper.BeginInto(step.Thread, *step.Into)
	}
	if !step.ByInstruction || step.Kind == debugger.StepOut {
		return e.stepper.Begin(step.Thread, step.Kind)
	}
	done, err := e.stepper.BeginInstruction(step.Thread, step.Kind)
	if done && err == nil {
		e.runner.showFirst(debugger.Event{Thread: step.Thread, Reason: debugger.ReasonStep})
	}
	return err
}

// JoinStep implements debugger.Debugger.
func (e *Engine) JoinStep(thread int, ready func()) {
	e.stepper.AwaitEntry(thread, debugger.ReasonStep)
	e.runner.replantThen(ready)
}

// CancelStep implements debugger.Debugger.
func (e *Engine) CancelStep() {
	if e.stepper.Abandon() {
		e.runner.replant()
	}
}

// StepAwaitsEntry implements debugger.Native.
func (e *Engine) StepAwaitsEntry() bool { return e.stepper.AwaitsEntry() }

// IsSteppingOtherThan implements debugger.Native.
func (e *Engine) IsSteppingOtherThan(thread int) bool {
	return e.stepper.IsInUserCode() && e.stepper.Thread() != thread
}

// TakeHandedOver implements debugger.Native.
func (e *Engine) TakeHandedOver(thread int) *types.Field { return e.stepper.TakeHandedOver(thread) }

// Mute implements debugger.Native.
func (e *Engine) Mute(thread int) (unmute func()) { return e.examiner.mute(thread) }

// Pause implements debugger.Native.
func (e *Engine) Pause() error {
	if e.plan.NoDebug {
		return errors.New("a program that runs without debugging (noDebug) cannot be paused")
	}
	e.runner.pause()
	return nil
}

// Terminate implements debugger.Native. It sends SIGTERM, and then SIGKILL.
func (e *Engine) Terminate() { e.runner.terminate() }

// Detach implements debugger.Native.
func (e *Engine) Detach() error { return e.runner.detach() }

// Close implements debugger.Debugger.
func (e *Engine) Close() error { return e.runner.kill() }
