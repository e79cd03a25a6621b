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
			"launch":            {initialized, (*session).launch},
			"configurationDone": handler(initialized, (*session).configurationDone),
			"terminate":         handler(initialized, (*session).terminate),
			"disconnect":        handler(anyTime, (*session).disconnect),
			// The inbox has acted on it already.
			"cancel": handler(anyTime, func(*session, dap.CancelArguments) (any, error) { return nil, nil }),
		},
		func(c *dap.Capabilities) {
			c.SupportsConfigurationDoneRequest, c.SupportsTerminateRequest, c.SupportsCancelRequest = true, true, true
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
		s.afterResponse(s.engine.Start)
	}
}

func (s *session) terminate(dap.TerminateArguments) (any, error) {
	if s.engine.State() == engine.Unlaunched {
		s.send("terminated", nil)
	}
	s.stop.clear()
	s.afterResponse(s.engine.Terminate)
	return nil, nil
}

func (s *session) disconnect(dap.DisconnectArguments) (any, error) {
	s.disconnected = true
	return nil, s.release()
}
