package adapter

import (
	"errors"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/engine"
)

func breakpointFamily() family {
	return family{
		map[string]command{
			"setBreakpoints":         handler(initialized, (*session).setBreakpoints),
			"setFunctionBreakpoints": handler(initialized, (*session).setFunctionBreakpoints),
		},
		func(c *dap.Capabilities) {
			c.SupportsFunctionBreakpoints, c.SupportsConditionalBreakpoints = true, true
			c.SupportsHitConditionalBreakpoints, c.SupportsLogPoints = true, true
		},
	}
}

func (s *session) setBreakpoints(arguments dap.SetBreakpointsArguments) (any, error) {
	source := s.client.pathFromClient(arguments.Source.Path)
	if generated, ok := s.generated.get(arguments.Source.SourceReference); ok {
		source = generated
	}
	if source == "" {
		return nil, errors.New("a breakpoint's source needs a path")
	}
	wanted := arguments.Breakpoints
	if wanted == nil {
		for _, line := range arguments.Lines { // the older form
			wanted = append(wanted, dap.SourceBreakpoint{Line: line})
		}
	}
	requests := make([]engine.Request, len(wanted))
	for i, b := range wanted {
		requests[i] = engine.Request{
			Source: source, Line: s.client.lineFromClient(b.Line), Condition: strings.TrimSpace(b.Condition),
			HitCondition: strings.TrimSpace(b.HitCondition), LogMessage: b.LogMessage,
		}
	}
	return s.replaceBreakpoints(source, requests), nil
}

func (s *session) setFunctionBreakpoints(arguments dap.SetFunctionBreakpointsArguments) (any, error) {
	requests := make([]engine.Request, len(arguments.Breakpoints))
	for i, b := range arguments.Breakpoints {
		requests[i] = engine.Request{Function: strings.TrimSpace(b.Name), Condition: strings.TrimSpace(b.Condition), HitCondition: strings.TrimSpace(b.HitCondition)}
		if requests[i].Function == "" {
			requests[i].Refusal = "A function breakpoint needs a name."
		}
	}
	return s.replaceBreakpoints("", requests), nil
}

func (s *session) replaceBreakpoints(source string, requests []engine.Request) dapio.Breakpoints {
	described := make([]dapio.Breakpoint, len(requests))
	set := s.engine.SetBreakpoints(source, requests)
	s.shareBreakpoints()
	for i, breakpoint := range set {
		described[i] = s.describeBreakpoint(breakpoint)
	}
	return dapio.Breakpoints{Breakpoints: described}
}

func (s *session) describeBreakpoint(b *engine.Breakpoint) dapio.Breakpoint {
	status := s.statusOf(b)
	described := dapio.Breakpoint{Breakpoint: dap.Breakpoint{Id: b.ID, Verified: status.Bound, Message: status.Message}}
	// nvim-dap finds its sign by the line, so one that is not bound gives back the line asked for.
	if b.Source != "" {
		described.Source, described.Line = s.client.source(b.Source), s.client.lineToClient(b.Line)
		if s.plan != nil && s.plan.IsTemporary(b.Source) {
			described.Source = s.describeSource(b.Source)
		}
	}
	switch {
	case status.Bound && status.Line == 0: // on data, or on an interpreted function
	case status.Failed:
		described.Reason = "failed"
	case !status.Bound:
		described.Reason = "pending"
	default:
		described.Line = s.client.lineToClient(status.Line)
		if b.Source == "" {
			described.Source = s.describeSource(status.File)
		}
	}
	return described
}
