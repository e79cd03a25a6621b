// Package debugger is what a session and its debuggers have in common: the Debugger interface, its
// vocabulary, and the Stop.
//
// One lock guards a session and all its debuggers. Every method here is called with it held. It is
// released only to wait, through Unlocked, and whoever has waited must check that its work still stands.
package debugger

import (
	"context"
	"sync"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/types"
)

// Debugger stops a program in one kind of code. It tells its Host of each stop.
type Debugger interface {
	// SetBreakpoints replaces the breakpoints of a source file or, if source is "", those on functions.
	SetBreakpoints(source string, breakpoints []*Breakpoint)
	// Status says what has become of a breakpoint. It is the zero Status for one that is not this debugger's.
	Status(*Breakpoint) Status

	// Stack gives a stopped thread's frames, innermost first. There is at least one.
	Stack(q *Query, thread int) ([]Frame, error)

	// Step prepares a step from this debugger's stop, which Continue then runs.
	Step(Step) error
	// Continue ends this debugger's stop. The Stop must have been closed.
	Continue()
	// JoinStep shares another debugger's step: the thread stops if it reaches this one's code.
	// ready is called once it cannot be missed there.
	JoinStep(thread int, ready func())
	// CancelStep follows a stop in another debugger.
	CancelStep()

	// Close ends the debugger. Its Host hears no more from it.
	Close() error
}

// Native is the Debugger that controls the process. Any other lives inside the process: it is frozen
// while this one has a stop, and its own stops leave this one Running. Close kills the program.
type Native interface {
	Debugger

	PID() int
	State() State
	// Threads lists the threads, the main one first, whether the program runs or not.
	Threads() []Thread

	// Start lets a launched program run.
	Start()
	// Pause asks for a stop.
	Pause() error
	// Terminate asks the program to end, and stops it no more. Asked again, it kills it.
	Terminate()
	// Detach is a Close that lets the program run on by itself.
	Detach() error

	// SetDataBreakpoints replaces them.
	SetDataBreakpoints([]*Breakpoint)
	SetExceptionFilters(ExceptionFilters)

	// StepAwaitsEntry reports whether the step is of a thread in none of the user's compiled code.
	StepAwaitsEntry() bool
	// IsSteppingOtherThan reports whether another thread has yet to finish a step in compiled code.
	IsSteppingOtherThan(thread int) bool
	// TakeHandedOver gives, once, the result of the call that a thread's step has left for another debugger's code. It may be nil.
	TakeHandedOver(thread int) *types.Field
	// Mute lets a thread pass breakpoints and exceptions, until the result is called.
	Mute(thread int) (unmute func())
}

// Host is the session, as its debuggers see it.
type Host interface {
	sync.Locker
	// Spawn runs a function on a goroutine of its own, with the lock held. A panic ends only that function.
	Spawn(func())

	// Hit applies a breakpoint's condition, hit count and log message. It may release the lock, and
	// returns soon after ctx ends. The Evaluator is nil where there are no variables.
	Hit(ctx context.Context, breakpoint *Breakpoint, frame Evaluator) Verdict
	// Checked comes just before Ended, if any check has been on.
	Checked(check.Summary)
	// Stopped reports a stop, which lasts until Continue.
	Stopped(Debugger, Event)
	// Resumed says that a debugger is letting the program run, whether or not it was asked to.
	Resumed(Debugger)
	// Ended is the last call. exit is nil if control of the program was lost.
	Ended(exit *backend.Exit)

	// BreakpointChanged says that its Status may have.
	BreakpointChanged(*Breakpoint)
	ThreadChanged(id int, started bool)
	// Notice tells the user something, in a line.
	Notice(text string)
}

// Unlocked releases a session's lock during a wait, which must touch nothing that the lock guards.
func Unlocked(lock sync.Locker, wait func()) {
	lock.Unlock()
	defer lock.Lock()
	wait()
}

// State is the stage that a program is at.
type State int

// The states.
const (
	Unlaunched State = iota
	Launched         // the process exists, and waits for Start
	Running
	Stopped
	Ended
)

// Thread is a thread of the program.
type Thread struct {
	ID   int
	Name string
}

// StepKind is a way to step.
type StepKind int

// The kinds of step.
const (
	StepOver StepKind = iota
	StepIn
	StepOut
)

// Step is a step that the user has asked for.
type Step struct {
	Thread int
	Kind   StepKind
	// ByInstruction moves by one machine instruction, where the code has them.
	ByInstruction bool
	// Into, if set, is the only call that a StepIn enters. It comes from a CallLister.
	Into *Call
}
