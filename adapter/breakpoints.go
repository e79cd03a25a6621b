package adapter

import (
	"errors"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/session"
)

func breakpointFamily() family {
	return family{
		map[string]command{
			"setBreakpoints":         handler(initialized, setBreakpoints),
			"setFunctionBreakpoints": handler(initialized, setFunctionBreakpoints),
		},
		func(c *dap.Capabilities) {
			c.SupportsFunctionBreakpoints = true
			c.SupportsConditionalBreakpoints = true
			c.SupportsHitConditionalBreakpoints = true
			c.SupportsLogPoints = true
		},
	}
}

func setBreakpoints(r *request, arguments dap.SetBreakpointsArguments) (any, error) {
	source := r.sources.pathOf(arguments.Source)
	if source == "" {
		return nil, errors.New("a breakpoint's source needs a path")
	}
	wanted := arguments.Breakpoints
	if wanted == nil {
		for _, line := range arguments.Lines { // the older form
			wanted = append(wanted, dap.SourceBreakpoint{Line: line})
		}
	}
	requests := make([]debugger.Request, len(wanted))
	for i, b := range wanted {
		requests[i] = conditional(b.Condition, b.HitCondition)
		requests[i].Source = source
		requests[i].Line = r.client.lineFromClient(b.Line)
		requests[i].LogMessage = b.LogMessage
	}
	return describeOutcomes(r, r.session.Breakpoints().Set(source, requests)), nil
}

func setFunctionBreakpoints(r *request, arguments dap.SetFunctionBreakpointsArguments) (any, error) {
	requests := make([]debugger.Request, len(arguments.Breakpoints))
	for i, b := range arguments.Breakpoints {
		requests[i] = conditional(b.Condition, b.HitCondition)
		requests[i].Function = strings.TrimSpace(b.Name)
		if requests[i].Function == "" {
			requests[i].Refusal = "A function breakpoint needs a name."
		}
	}
	return describeOutcomes(r, r.session.Breakpoints().Set("", requests)), nil
}

// conditional is what every kind of breakpoint has.
func conditional(condition, hitCondition string) debugger.Request {
	return debugger.Request{Condition: strings.TrimSpace(condition), HitCondition: strings.TrimSpace(hitCondition)}
}

func describeOutcomes(r *request, outcomes []session.Outcome) dapio.Breakpoints {
	described := make([]dapio.Breakpoint, len(outcomes))
	for i, outcome := range outcomes {
		described[i] = describeBreakpoint(r.client, r.sources, outcome.Breakpoint, outcome.Status)
	}
	return dapio.Breakpoints{Breakpoints: described}
}

func describeBreakpoint(c *client, sources *sources, b *debugger.Breakpoint, status debugger.Status) dapio.Breakpoint {
	described := dapio.Breakpoint{Breakpoint: dap.Breakpoint{Id: b.ID, Verified: status.Bound, Message: status.Message}}
	// nvim-dap finds its sign by the line, so one that is not bound gives back the line asked for.
	if b.Source != "" {
		described.Source = sources.echo(b.Source)
		described.Line = c.lineToClient(b.Line)
	}
	switch {
	case status.Bound && status.Line == 0: // on data, or on a function whose line is unknown
	case status.Failed:
		described.Reason = "failed"
	case !status.Bound:
		described.Reason = "pending"
	default:
		described.Line = c.lineToClient(status.Line)
		if b.Source == "" {
			described.Source = sources.describe(status.File)
		}
	}
	return described
}
