// Package engine controls the run of a program: breakpoints, steps, stops and frames.
//
// An Engine belongs to one goroutine. While the program runs, another waits for it, and that is
// all: the owner receives from Halts and passes the result to Handle, which either resumes the
// program or tells the Listener. So events are always in order with the owner's own work.
package engine

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Listener hears of what happens to the program.
type Listener interface {
	Stopped(Stop)
	BreakpointChanged(*Breakpoint)
	ThreadChanged(id int, started bool)
	Notice(text string)
	// Logged is a breakpoint's message.
	Logged(text string)
	// Ended is the last call. exit is nil if control of the program was lost.
	Ended(exit *backend.Exit)
}

// State is the stage that the program is at.
type State int

// The states.
const (
	Unlaunched State = iota
	Launched         // the process exists, and waits for Start
	Running
	Stopped
	Ended
)

// Engine debugs one program.
type Engine struct {
	listener Listener
	runtimes []Runtime
	state    State
	plan     *launch.Plan
	process  backend.Process
	halts    chan Halt

	index   *symbols.Index
	code    map[*symbols.Module]Code
	memory  types.Memory // for the current halt
	threads []int

	breakpoints breakpointTable
	filters     ExceptionFilters
	unwindings  map[int]unwinding // by thread
	traps       trapSet
	guards      guardTable
	step        *step
	reentry     uint64 // the address of the Successor's code, once it is in the process
	// accessed holds the threads that stand just after an access to watched memory.
	accessed map[int]bool
	// queued holds the stops that other threads reached at the same halt.
	queued      []Stop
	faults      map[int]faultPlace // the last of each thread
	muted       map[int]int        // by thread, how many times
	armed       func()             // to be called once the traps are next in place
	pauseWanted bool
	terminating bool
}

// New makes an engine, which can take breakpoints before it has a program.
func New(listener Listener) *Engine {
	return &Engine{listener: listener, halts: make(chan Halt, 1), code: map[*symbols.Module]Code{}, unwindings: map[int]unwinding{},
		accessed: map[int]bool{}, muted: map[int]int{}, faults: map[int]faultPlace{},
	}
}

// State gives the stage that the program is at.
func (e *Engine) State() State { return e.state }

// Launch makes the process. start receives the command once the runtimes have adjusted it.
func (e *Engine) Launch(plan *launch.Plan, runtimes []Runtime, start backend.Launcher) (pid int, err error) {
	for _, runtime := range runtimes {
		if err := runtime.Prepare(plan); err != nil {
			return 0, err
		}
	}
	if e.process, err = start(plan.Command()); err != nil {
		return 0, err
	}
	e.plan, e.runtimes, e.state = plan, runtimes, Launched
	return e.process.PID(), nil
}

// Start lets a launched program run. Just before, it calls ready.
func (e *Engine) Start(ready func()) {
	e.reviewBreakpoints()
	e.state = Stopped
	ready()
	if e.plan.StopOnEntry && e.plan.IsAttach() && !e.plan.IsHeld() || e.plan.CoreFile != "" {
		e.pauseWanted = true
	} else if e.plan.StopOnEntry {
		e.step = &step{kind: StepIn, reason: ReasonEntry}
	}
	e.refreshThreads()
	e.resume()
}

// Continue runs the stopped program until the next breakpoint.
func (e *Engine) Continue() { e.proceed() }

// Pause asks for a stop, which the Listener will hear of.
func (e *Engine) Pause() error {
	if e.plan != nil && e.plan.NoDebug {
		return errors.New("a program that runs without debugging (noDebug) cannot be paused")
	}
	if e.state == Running {
		e.pauseWanted = true
		e.process.Interrupt()
	}
	return nil
}

// Terminate asks the program to end, with SIGTERM, and stops it no more. Asked again, it kills it.
func (e *Engine) Terminate() {
	if e.process == nil || e.state == Ended {
		return
	}
	signal := syscall.SIGTERM
	if e.terminating {
		signal = syscall.SIGKILL
	}
	_ = e.process.Signal(signal) // if it is gone already, Handle hears of it
	e.terminating, e.pauseWanted, e.queued = true, false, nil
	e.setStep(nil)
	if e.state != Running {
		e.resume()
	}
}

// Reset is for a restart, after Close or Detach. Only the breakpoints in code and the filters stay.
func (e *Engine) Reset() {
	e.setThreads(nil)
	e.dropDataBreakpoints("The program was restarted.")
	fresh := New(e.listener)
	fresh.breakpoints.all, fresh.breakpoints.lastID, fresh.filters = e.breakpoints.all, e.breakpoints.lastID, e.filters
	*e = *fresh
	e.rebind(e.breakpoints.all)
	for _, b := range e.breakpoints.all {
		b.hits = 0
		e.listener.BreakpointChanged(b)
	}
}

// Detach lets the program run on by itself. The Listener hears nothing of it.
func (e *Engine) Detach() error {
	if e.process == nil {
		return nil
	}
	if e.state == Running {
		e.process.Interrupt()
		<-e.halts
	}
	defer e.forgetProcess()
	return e.process.Detach()
}

func (e *Engine) forgetProcess() {
	if e.index != nil {
		e.index.Close()
	}
	e.state, e.process, e.index = Ended, nil, nil
}

// Close kills the program. The Listener hears nothing of it.
func (e *Engine) Close() error {
	if e.process == nil {
		return nil
	}
	if e.state == Running {
		_ = e.process.Signal(syscall.SIGKILL)
		<-e.halts
	}
	defer e.forgetProcess()
	return e.process.Close()
}

// runtimesThatAre gives the runtimes with an optional interface.
func runtimesThatAre[T any](e *Engine) (found []T) {
	for _, runtime := range e.runtimes {
		if able, ok := runtime.(T); ok {
			found = append(found, able)
		}
	}
	return found
}

func (e *Engine) noticef(format string, args ...any) { e.listener.Notice(fmt.Sprintf(format, args...)) }
