package adapter

import (
	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

func executionFamily() family {
	return family{
		map[string]command{
			"continue": handler(stopped, continueAll),
			"next":     stepCommand(debugger.StepOver),
			"stepIn":   stepCommand(debugger.StepIn),
			"stepOut":  stepCommand(debugger.StepOut),
			"pause":    handler(started, pause),

			dapio.DebugBuildRequest: handler(started, keepDebugBuild),
		},
		func(c *dap.Capabilities) { c.SupportsSteppingGranularity = true },
	}
}

func pause(r *request, _ dap.PauseArguments) (any, error) { return nil, r.control.Pause() }

func keepDebugBuild(r *request, arguments dapio.DebugBuildArguments) (any, error) {
	r.control.KeepDebugBuild(arguments.Always)
	return nil, nil
}

func continueAll(r *request, _ dap.ContinueArguments) (any, error) {
	r.control.Continue()
	return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
}

func stepCommand(kind debugger.StepKind) command {
	return handler(stopped, func(r *request, arguments dap.StepInArguments) (_ any, err error) {
		step := debugger.Step{Thread: arguments.ThreadId, Kind: kind, ByInstruction: arguments.Granularity == "instruction"}
		if kind == debugger.StepIn {
			step.Into, err = targetOf(r, arguments.TargetId)
		}
		if err != nil {
			return nil, err
		}
		return nil, r.control.Step(r.query, step)
	})
}
