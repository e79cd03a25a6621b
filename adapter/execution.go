package adapter

import (
	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/engine"
)

func executionFamily() family {
	return family{
		map[string]command{
			"continue": handler(stopped, (*session).continueAll),
			"next":     stepCommand(engine.StepOver),
			"stepIn":   stepCommand(engine.StepIn),
			"stepOut":  stepCommand(engine.StepOut),
			"pause":    handler(started, func(s *session, _ dap.PauseArguments) (any, error) { return nil, s.engine.Pause() }),
		},
		func(c *dap.Capabilities) { c.SupportsSteppingGranularity = true },
	}
}

func (s *session) resume() {
	s.stop.clear()
	s.afterResponse(s.engine.Continue)
}

func (s *session) continueAll(dap.ContinueArguments) (any, error) {
	s.resume()
	return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
}

func stepCommand(kind engine.StepKind) command {
	return handler(stopped, func(s *session, arguments dap.NextArguments) (any, error) {
		step := s.engine.Step
		if arguments.Granularity == "instruction" && kind != engine.StepOut {
			step = s.engine.StepInstruction
		}
		s.stop.scans.end()
		if err := step(arguments.ThreadId, kind); err != nil {
			return nil, err
		}
		s.resume()
		return nil, nil
	})
}
