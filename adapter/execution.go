package adapter

import (
	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/engine"
)

func executionFamily() family {
	return family{
		map[string]command{
			"continue": handler(stopped, (*session).continueAll),
			"next":     stepCommand("next", engine.StepOver),
			"stepIn":   stepCommand("stepIn", engine.StepIn),
			"stepOut":  stepCommand("stepOut", engine.StepOut),
			"pause":    handler(started, (*session).pause),
		},
		func(c *dap.Capabilities) { c.SupportsSteppingGranularity = true },
	}
}

func (s *session) pause(dap.PauseArguments) (any, error) {
	if s.isStopped() {
		return nil, nil
	}
	return nil, s.engine.Pause()
}

func (s *session) resume() {
	s.stop.clear()
	s.afterResponse(s.engine.Continue)
}

func (s *session) continueAll(dap.ContinueArguments) (any, error) {
	if thread := s.stop.Thread; s.interpreter.shown {
		s.stop.clear()
		s.resumeInterpreter("continue", thread)
	} else {
		s.resume()
	}
	return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
}

func stepCommand(name string, kind engine.StepKind) command {
	return handler(stopped, func(s *session, arguments dap.NextArguments) (any, error) {
		if s.interpreter.shown {
			return nil, s.stepInterpreted(name, arguments.ThreadId)
		}
		step := s.engine.Step
		if arguments.Granularity == "instruction" && kind != engine.StepOut {
			step = s.engine.StepInstruction
		}
		s.stop.scans.end()
		if err := step(arguments.ThreadId, kind); err != nil {
			return nil, err
		}
		s.stepFromPause(arguments.ThreadId)
		s.resume()
		return nil, nil
	})
}
