// Package fake is a Debugger for tests. It has no program: a test says when it stops, and reads what it was asked to do.
package fake

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

// Thread is the only one, and the process's id. It is past the highest that Linux gives.
const Thread = 1 << 24

// Debugger can stand for either of a session's. Like any, it is used with the session's lock held.
type Debugger struct {
	// Host is set by the test, once the session has made one.
	Host debugger.Host
	// Frames are every thread's stack.
	Frames []debugger.Frame
	// Statuses are by a breakpoint's line.
	Statuses map[int]debugger.Status
	// AwaitsEntry and SteppingOther are the answers about a step.
	AwaitsEntry, SteppingOther bool
	// Ready, if set, is JoinStep's argument, which the test has yet to call.
	Ready func()

	state       debugger.State
	calls       []string
	breakpoints map[string][]*debugger.Breakpoint
}

var _ debugger.Native = (*Debugger)(nil)

// New makes one whose program has been launched.
func New() *Debugger {
	return &Debugger{
		Frames:      []debugger.Frame{{Name: "main"}},
		Statuses:    map[int]debugger.Status{},
		state:       debugger.Launched,
		breakpoints: map[string][]*debugger.Breakpoint{},
	}
}

// Calls gives those that moved the program, or were meant to, since it was last called.
func (d *Debugger) Calls() []string {
	calls := d.calls
	d.calls = nil
	return calls
}

// Breakpoints gives those that it has in a source.
func (d *Debugger) Breakpoints(source string) []*debugger.Breakpoint { return d.breakpoints[source] }

// Stop reports a stop.
func (d *Debugger) Stop(event debugger.Event) {
	d.state = debugger.Stopped
	d.Host.Stopped(d, event)
}

func (d *Debugger) move(call string, state debugger.State) {
	d.calls = append(d.calls, call)
	d.state = state
}

// SetBreakpoints implements debugger.Debugger.
func (d *Debugger) SetBreakpoints(source string, breakpoints []*debugger.Breakpoint) {
	d.breakpoints[source] = breakpoints
}

// SetDataBreakpoints implements debugger.Native. They go under the source "data".
func (d *Debugger) SetDataBreakpoints(breakpoints []*debugger.Breakpoint) {
	d.breakpoints["data"] = breakpoints
}

// SetExceptionFilters implements debugger.Native.
func (d *Debugger) SetExceptionFilters(debugger.ExceptionFilters) {}

// Status implements debugger.Debugger.
func (d *Debugger) Status(breakpoint *debugger.Breakpoint) debugger.Status {
	if !slices.Contains(d.breakpoints[breakpoint.Source], breakpoint) {
		return debugger.Status{}
	}
	return d.Statuses[breakpoint.Line]
}

// Stack implements debugger.Debugger.
func (d *Debugger) Stack(*debugger.Query, int) ([]debugger.Frame, error) { return d.Frames, nil }

var stepNames = map[debugger.StepKind]string{debugger.StepOver: "over", debugger.StepIn: "in", debugger.StepOut: "out"}

// Step implements debugger.Debugger.
func (d *Debugger) Step(step debugger.Step) error {
	if step.Thread != Thread {
		return fmt.Errorf("no thread %d", step.Thread)
	}
	d.calls = append(d.calls, "step "+stepNames[step.Kind])
	return nil
}

// Continue implements debugger.Debugger.
func (d *Debugger) Continue() { d.move("continue", debugger.Running) }

// JoinStep implements debugger.Debugger.
func (d *Debugger) JoinStep(_ int, ready func()) {
	d.calls = append(d.calls, "join")
	d.Ready = ready
}

// CancelStep implements debugger.Debugger.
func (d *Debugger) CancelStep() { d.Ready = nil }

// Close implements debugger.Debugger.
func (d *Debugger) Close() error {
	d.move("close", debugger.Ended)
	return nil
}

// PID implements debugger.Native.
func (d *Debugger) PID() int { return Thread }

// State implements debugger.Native.
func (d *Debugger) State() debugger.State { return d.state }

// Threads implements debugger.Native.
func (d *Debugger) Threads() []debugger.Thread {
	return []debugger.Thread{{ID: Thread, Name: "MainThread"}}
}

// Start implements debugger.Native.
func (d *Debugger) Start() { d.move("start", debugger.Running) }

// Pause implements debugger.Native. The stop comes at once.
func (d *Debugger) Pause() error {
	if d.state != debugger.Running {
		return errors.New("it is not running")
	}
	d.Stop(debugger.Event{Thread: Thread, Reason: debugger.ReasonPause})
	return nil
}

// Terminate implements debugger.Native.
func (d *Debugger) Terminate() { d.move("terminate", debugger.Running) }

// Detach implements debugger.Native.
func (d *Debugger) Detach() error {
	d.move("detach", debugger.Ended)
	return nil
}

// StepAwaitsEntry implements debugger.Native.
func (d *Debugger) StepAwaitsEntry() bool { return d.AwaitsEntry }

// IsSteppingOtherThan implements debugger.Native.
func (d *Debugger) IsSteppingOtherThan(int) bool { return d.SteppingOther }

// TakeHandedOver implements debugger.Native.
func (d *Debugger) TakeHandedOver(int) *types.Field { return nil }

// Mute implements debugger.Native.
func (d *Debugger) Mute(int) func() { return func() {} }
