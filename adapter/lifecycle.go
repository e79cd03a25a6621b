package adapter

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/engine"
)

func lifecycleFamily() family {
	return family{
		map[string]command{
			"initialize":        handler(anyTime, (*session).initialize),
			"launch":            {initialized, func(s *session, raw json.RawMessage) (any, error) { return nil, s.start(raw, false) }},
			"attach":            {initialized, func(s *session, raw json.RawMessage) (any, error) { return nil, s.start(raw, true) }},
			"restart":           handler(initialized, (*session).restart),
			"configurationDone": handler(initialized, (*session).configurationDone),
			"terminate":         handler(initialized, (*session).terminate),
			"disconnect":        handler(anyTime, (*session).disconnect),
			// The inbox has acted on it already.
			"cancel": handler(anyTime, func(*session, dap.CancelArguments) (any, error) { return nil, nil }),
		},
		func(c *dap.Capabilities) {
			c.SupportsConfigurationDoneRequest, c.SupportsTerminateRequest, c.SupportsCancelRequest = true, true, true
			c.SupportsRestartRequest, c.SupportTerminateDebuggee = true, true
		},
	}
}

func (s *session) initialize(raw json.RawMessage) (any, error) {
	if s.initialized {
		return nil, errors.New("the session is initialized already")
	}
	arguments := dap.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true}
	if err := json.Unmarshal(raw, &arguments); err != nil && len(raw) > 0 {
		return nil, fmt.Errorf("bad arguments: %w", explainJSON(err))
	}
	s.client, s.initialized = traitsOf(arguments), true
	var capabilities dap.Capabilities
	for _, family := range families() {
		family.advertise(&capabilities)
	}
	s.send("initialized", nil)
	return capabilities, nil
}

func (s *session) configurationDone(struct{}) (any, error) {
	s.configured = true
	s.startWhenReady()
	return nil, nil
}

// startWhenReady lets launch and configurationDone come in either order.
func (s *session) startWhenReady() {
	if s.configured && s.engine.State() == engine.Launched {
		s.afterResponse(s.run)
	}
}

func (s *session) terminate(dap.TerminateArguments) (any, error) {
	if s.engine.State() == engine.Unlaunched {
		s.send("terminated", nil)
	}
	s.stop.clear()
	s.closeInterpreter()
	s.afterResponse(s.engine.Terminate)
	return nil, nil
}

// restart keeps the breakpoints. An attached program is left running, and attached to again.
func (s *session) restart(given struct{ Arguments json.RawMessage }) (any, error) {
	if s.arguments == nil || s.starting {
		return nil, errors.New("the program has not started")
	}
	if len(given.Arguments) > 0 && string(given.Arguments) != "null" {
		s.arguments = given.Arguments
	}
	if s.isStopped() {
		s.send("continued", dap.ContinuedEventBody{ThreadId: s.pid, AllThreadsContinued: true})
	}
	err := s.release(false)
	s.plan = nil
	s.data.clear()
	s.engine.Reset()
	if err == nil {
		err = s.start(s.arguments, s.attaching)
	}
	if err != nil {
		s.send("terminated", nil)
	}
	return nil, err
}

func (s *session) isStopped() bool { return s.engine.State() == engine.Stopped || s.interpreter.shown }

func (s *session) disconnect(arguments dap.DisconnectArguments) (any, error) {
	s.disconnected = true
	return nil, s.release(arguments.TerminateDebuggee)
}
