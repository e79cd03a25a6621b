package session

import (
	"encoding/json"
	"errors"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/core"
	"github.com/dap-numba/dap-numba/internal/backend/delve"
	"github.com/dap-numba/dap-numba/internal/backend/untraced"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/hdf5"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/terminal"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// run is a program from its launch or attach until it is let go.
type run struct {
	*shared
	streams *streams
	host    *host

	// Each of these is nil until the launch has come that far.
	terminal  *terminal.Terminal
	plan      *launch.Plan
	debuggers *Debuggers
	control   *Control
	offspring *offspring

	// debugged is the plan, or else describes the Python process that its launcher has started.
	debugged           *launch.Plan
	launcherProcess    *untraced.Adopted // nil until then
	stopAwaitingPython func()
	// isReleased means that a launched program is to outlive the run.
	isReleased bool
}

// beginRun makes the process ours, and leaves it stopped. After a failure, nothing is left.
func beginRun(s *shared, arguments json.RawMessage, attaching bool) (*run, error) {
	r := &run{shared: s, streams: newStreams(s.client, s.options), stopAwaitingPython: func() {}}
	r.host = newHost(s, r.streams)
	if err := r.begin(arguments, attaching); err != nil {
		return nil, errors.Join(err, r.close(false))
	}
	return r, nil
}

func (r *run) begin(raw json.RawMessage, attaching bool) (err error) {
	defer panics.AsError(&err) // so that a process is not left behind
	arguments, warnings, err := launch.Parse(raw, attaching)
	for _, warning := range warnings {
		r.host.Notice(warning)
	}
	if err != nil {
		return err
	}
	r.plan, err = r.planFor(arguments)
	if err != nil {
		return err
	}
	for _, warning := range r.plan.Warnings {
		r.host.Notice(warning)
	}
	if err := r.debug(r.plan, r.plan.WithShellArgs(r.launcher())); err != nil {
		return err
	}
	r.offspring = followChildren(r.shared, r.plan, raw, r.debuggers, r.host.Notice)
	r.stopAwaitingPython, err = r.awaitPython()
	return err
}

// debug gives a process its debuggers and breakpoints.
func (r *run) debug(plan *launch.Plan, start backend.Launcher) error {
	debuggers, err := r.options.Debuggers(r.host, plan, start)
	if err != nil {
		return err
	}
	r.debugged, r.debuggers = plan, debuggers
	r.control = newControl(r.shared, r.debuggers, r.streams)
	r.host.reportTo(r.control)
	r.client.Started(Process{Name: r.plan.Name(), PID: r.debuggers.Native.PID(), IsAttach: r.plan.IsAttach(), IsCore: r.plan.CoreFile != ""})
	r.breakpoints.giveTo(r.debuggers.Native)
	return nil
}

func (r *run) planFor(arguments launch.Arguments) (_ *launch.Plan, err error) {
	if arguments.IsAttach() {
		return launch.NewAttachPlan(arguments)
	}
	if arguments.InTerminal() {
		r.terminal, err = openTerminal(r.shared, arguments, r.host.Notice)
		if err != nil {
			return nil, err
		}
	}
	if r.terminal != nil {
		return launch.NewPlanIn(arguments, r.terminal.Environment)
	}
	return launch.NewPlan(arguments)
}

func (r *run) launcher() backend.Launcher {
	switch {
	case r.plan.CoreFile != "":
		return func(backend.Command) (backend.Process, error) { return core.Open(r.plan.CoreFile, r.plan.Dir) }
	case r.plan.IsAttach():
		return func(backend.Command) (backend.Process, error) {
			defer r.client.Busy("Attaching")()
			return delve.Attach(int(r.plan.ProcessID))
		}
	case r.terminal != nil && r.plan.NoDebug:
		return r.terminal.Launcher(nil)
	case r.terminal != nil:
		return r.terminal.Launcher(delve.Attach)
	case r.plan.NoDebug:
		return r.streams.givenTo(untraced.Launch)
	}
	return r.streams.givenTo(delve.Launch)
}

// Plan is what was launched.
func (r *run) Plan() *launch.Plan { return r.plan }

// Control is what moves it.
func (r *run) Control() *Control { return r.control }

// start lets the program run, unless it has been let already.
func (r *run) start() {
	if r.debuggers.Native.State() != debugger.Launched {
		return
	}
	r.breakpoints.shareWith(r.debuggers.Interpreter)
	r.debuggers.Native.Start()
	if err := r.debugged.Release(); err != nil {
		r.host.Notice("The program is waiting for a debugger, and cannot be told to go on: " + err.Error())
	}
}

// scopes gives those that belong to no frame.
func (r *run) scopes() []debugger.Scope {
	const name = "HDF5 files (on disk)"
	if r.plan.CoreFile != "" {
		return nil
	}
	files, found := hdf5.OpenIn(r.debuggers.Native.PID())
	if !found {
		return nil
	}
	return []debugger.Scope{{Name: name, Expensive: true, Container: inspect.Group(name, files)}}
}

// announceRestart tells the client that the stop and the threads that it is showing are gone.
func (r *run) announceRestart() {
	if _, err := r.control.Stop(); err == nil {
		r.client.Continued(r.debuggers.Native.PID())
	}
	r.host.forgetThreads()
}

// close ends the program, or detaches from one that was attached to unless told to kill it, and
// removes what the launch made.
func (r *run) close(kill bool) error {
	var failures []error
	// A failure, even a panic, must not keep the later steps from taking the traps out of the program.
	step := func(do func() error) {
		var err error
		panicked := panics.Catch(func() { err = do() })
		failures = append(failures, err, panicked)
	}
	step(r.host.close)
	step(r.offspring.close)
	r.stopAwaitingPython()
	if r.debuggers != nil {
		leave := r.debuggers.Native.Close
		if r.plan.IsAttach() && !kill || r.isReleased {
			leave = r.debuggers.Native.Detach
		} else {
			r.launcherProcess.KillAbove(r.debuggers.Native.PID())
		}
		step(r.debuggers.Interpreter.Close)
		step(leave)
	}
	if !r.isReleased {
		step(r.launcherProcess.Close)
	}
	r.breakpoints.takeBack()
	step(r.streams.close)
	r.terminal.Close()
	if r.debugged != nil && r.debugged != r.plan {
		step(r.debugged.Close)
	}
	if r.plan != nil {
		step(r.plan.Close)
	}
	return errors.Join(failures...)
}
