package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/delve"
	"github.com/dap-numba/dap-numba/internal/backend/untraced"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch/children"
)

// A launcher such as `uv run` may become Python, or start it as a process of its own. So it is debugged like any
// program until the agent calls from another process. The run then lets the launcher go, and moves to that one.

// awaitPython gives what ends the wait.
func (r *run) awaitPython() (stop func(), err error) {
	if !r.plan.HasLauncher() || r.debuggers.ExpectProgram == nil {
		return func() {}, nil
	}
	listener, err := children.Listen()
	if err != nil {
		return func() {}, err
	}
	ctx, cancel := context.WithCancel(r.ctx)
	r.workers.Spawn(func() {
		var python children.Child
		debugger.Unlocked(r.workers, func() {
			select {
			case python = <-listener.Arrivals():
			case <-ctx.Done():
			}
		})
		if ctx.Err() == nil {
			r.follow(python)
		}
	})
	stop = func() {
		cancel()
		listener.Close()
	}
	return stop, r.debuggers.ExpectProgram(listener.Name())
}

func (r *run) follow(python children.Child) {
	if r.debuggers.Native.State() == debugger.Ended || r.control.isTerminating() {
		python.Abandon()
		return
	}
	if err := r.moveTo(python.PID); err != nil {
		r.host.Notice(fmt.Sprintf("The Python process that the launcher started cannot be debugged: %v", err))
		r.client.Terminated()
	}
}

func (r *run) moveTo(pid int) error {
	r.launcherProcess = untraced.Adopt(r.debuggers.Native.PID(), r.terminal == nil && r.options.Stdin == nil)
	r.announceRestart()
	err := errors.Join(r.host.close(), r.debuggers.Interpreter.Close(), r.debuggers.Native.Detach())
	r.breakpoints.takeBack()
	if err != nil {
		return err
	}
	r.host = newHost(r.shared, r.streams)
	r.host.launcher = r.launcherProcess
	err = r.debug(r.plan.Following(pid), func(backend.Command) (backend.Process, error) {
		defer r.client.Busy("Attaching")()
		return delve.Attach(pid)
	})
	if err != nil {
		return err
	}
	r.start()
	return nil
}

// outlastLauncher lets a launcher finish its own work once Python has ended, and gives its exit if that is known.
func (h *host) outlastLauncher(python *backend.Exit, then func(*backend.Exit)) {
	h.Spawn(func() {
		var own *backend.Exit
		debugger.Unlocked(h, func() { own = h.launcher.Wait() })
		if own == nil || python.Signal != 0 {
			own = python
		}
		if !h.isClosed {
			then(own)
		}
	})
}
