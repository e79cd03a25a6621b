package adapter

import (
	"encoding/json"
	"errors"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/core"
	"github.com/dap-numba/dap-numba/internal/backend/delve"
	"github.com/dap-numba/dap-numba/internal/backend/untraced"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl"
)

// start is a launch or an attach. The program runs once the client has configured the session too.
func (s *session) start(raw json.RawMessage, attaching bool) error {
	if s.plan != nil || s.starting {
		return errors.New("a session can debug only one program")
	}
	s.starting = true
	defer func() { s.starting = false }()
	arguments, warnings, err := launch.Parse(raw, attaching)
	for _, warning := range warnings {
		listener{s}.Notice(warning)
	}
	if err == nil {
		s.plan, err = s.planFor(arguments)
	}
	if err == nil {
		err = s.begin()
	}
	if err != nil {
		err = errors.Join(err, s.release(false))
		s.plan = nil
		return err
	}
	s.arguments, s.attaching = raw, attaching
	event := dap.ProcessEventBody{Name: s.plan.Name(), SystemProcessId: s.pid, IsLocalProcess: s.plan.CoreFile == "", StartMethod: "launch"}
	if attaching {
		event.StartMethod = "attach"
	}
	s.send("process", event)
	s.startWhenReady()
	return nil
}

func (s *session) planFor(arguments launch.Arguments) (*launch.Plan, error) {
	if arguments.IsAttach() {
		return launch.NewAttachPlan(arguments)
	}
	if arguments.InTerminal() {
		if err := s.openTerminal(arguments); err != nil {
			return nil, err
		}
	}
	if s.terminal != nil {
		return launch.NewPlanIn(arguments, s.terminal.Environment)
	}
	return launch.NewPlan(arguments)
}

// begin makes the process ours, and leaves it stopped.
func (s *session) begin() (err error) {
	c := &native.Runtime{}
	s.python = numba.NewRuntime(c)
	runtimes := []engine.Runtime{opencl.NewRuntime(c), s.python, c}
	if s.plan.NoDebug {
		runtimes = nil
	}
	if s.pid, err = s.engine.Launch(s.plan, runtimes, s.launcher()); err != nil {
		return err
	}
	s.python.Begin(s.pid)
	s.followChildren()
	s.offerDebugpy()
	return nil
}

func (s *session) launcher() backend.Launcher {
	switch plan := s.plan; {
	case plan.CoreFile != "":
		return func(backend.Command) (backend.Process, error) { return core.Open(plan.CoreFile, plan.Dir) }
	case plan.IsAttach():
		return func(backend.Command) (backend.Process, error) {
			defer s.showProgress("Attaching")() // Delve reads all of Python's debug information
			return delve.Attach(int(plan.ProcessID))
		}
	case s.terminal != nil && plan.NoDebug:
		return s.terminal.Launcher(nil)
	case s.terminal != nil:
		return s.terminal.Launcher(delve.Attach)
	case plan.NoDebug:
		return s.withStreams(untraced.Launch)
	}
	return s.withStreams(delve.Launch)
}

func (s *session) showProgress(title string) (end func()) {
	if !s.client.showsProgress {
		return func() {}
	}
	_ = s.out.Event("progressStart", dap.ProgressStartEventBody{ProgressId: title, Title: title}) // as in send
	return func() { _ = s.out.Event("progressEnd", dap.ProgressEndEventBody{ProgressId: title}) }
}

func (s *session) run() {
	if s.engine.State() != engine.Launched {
		return
	}
	s.engine.Start(s.shareBreakpoints)
	if err := s.plan.Release(); err != nil {
		listener{s}.Notice("The program is waiting for a debugger, and cannot be told to go on: " + err.Error())
	}
}
