package adapter

import (
	"errors"
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// targetFamily says where the program can be made to stop.
func targetFamily() family {
	return family{
		map[string]command{
			"breakpointLocations": handler(initialized, breakpointLocations),
			"stepInTargets":       handler(stopped, stepInTargets),
		},
		func(c *dap.Capabilities) {
			c.SupportsBreakpointLocationsRequest = true
			c.SupportsStepInTargetsRequest = true
		},
	}
}

// breakpointLocations gives no columns, since a breakpoint is on a whole line.
func breakpointLocations(r *request, arguments dap.BreakpointLocationsArguments) (any, error) {
	file := r.sources.pathOf(arguments.Source)
	if file == "" {
		return nil, errors.New("the source needs a path")
	}
	first, last := arguments.Line, max(arguments.Line, arguments.EndLine)
	lines, err := r.session.BreakableLines(file, r.client.lineFromClient(first), r.client.lineFromClient(last))
	locations := make([]dap.BreakpointLocation, len(lines))
	for i, line := range lines {
		locations[i].Line = r.client.lineToClient(line)
	}
	return dap.BreakpointLocationsResponseBody{Breakpoints: locations}, err
}

// targets are the calls that the client has been offered at one stop. Each is numbered by its place, from 1.
type targets struct {
	stop  *debugger.Stop
	calls []debugger.Call
}

func stepInTargets(r *request, arguments dap.StepInTargetsArguments) (any, error) {
	frame, err := r.stop.Frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	calls, err := r.control.Calls(r.query, frame)
	if err != nil {
		return nil, err
	}
	if r.targets.stop != r.stop {
		r.targets = targets{stop: r.stop}
	}
	described := make([]dap.StepInTarget, len(calls))
	for i, call := range calls {
		r.targets.calls = append(r.targets.calls, call)
		described[i] = dap.StepInTarget{Id: len(r.targets.calls), Label: call.Name}
		if call.Earlier > 0 {
			described[i].Label = fmt.Sprintf("%s (call %d)", call.Name, call.Earlier+1)
		}
	}
	return dap.StepInTargetsResponseBody{Targets: described}, nil
}

// targetOf gives nil for the id 0, which is none.
func targetOf(r *request, id int) (*debugger.Call, error) {
	switch {
	case id == 0:
		return nil, nil
	case r.targets.stop != r.stop || id < 0 || id > len(r.targets.calls):
		return nil, fmt.Errorf("there is no target %d: a target's id lasts only until the program resumes", id)
	}
	return &r.targets.calls[id-1], nil
}
