package adapter

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugpy"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl"
	"github.com/dap-numba/dap-numba/internal/source"
)

// interpretedBreakpoints is debugpy's share. Only one that the interpreter may run starts it; but once
// it runs it gets every Python line, since a compiled function can be called through py_func.
type interpretedBreakpoints struct {
	needed     map[int]bool // by id
	bound      map[int]int  // the line, by id
	sent       map[string][]*engine.Breakpoint
	unanswered int
}

// interpretedLine gives the line for debugpy, or 0 if the breakpoint is none of its business.
func (s *session) interpretedLine(b *engine.Breakpoint) (line int, needed bool) {
	path := s.plan.Paths.Real(s.plan.Paths.ToDebuggee(b.Source))
	if b.Source == "" {
		path = s.plan.ProgramPath
	} else if filepath.Ext(path) != ".py" && (!s.plan.IsPython || path != s.plan.Paths.Real(s.plan.ProgramPath)) {
		return 0, false
	}
	if b.Status.Failed {
		return 0, false
	}
	if b.Source == "" && !s.plan.IsPython {
		return 1, false
	}
	text, _ := source.ReadText(path) // the engine says why not
	if b.Source == "" {
		return 1, s.python.DefinesInterpreted(text, bareName(b.Function))
	}
	line, needed = numba.FirstStatement(text, b.Line), !s.python.IsCompiledOnly(text, b.Line)
	statement, _ := source.LineOf(text, line)
	statement = strings.TrimSpace(statement)
	// debugpy would stop where a compiled function is defined, or move up out of a string.
	if !needed && (strings.HasPrefix(statement, "def ") || strings.HasPrefix(statement, "@")) || opencl.InKernelLiteral(path, b.Line) {
		return 0, false
	}
	return line, needed
}

func bareName(function string) string { return function[strings.LastIndex(function, ".")+1:] }

// shareBreakpoints follows any change to them, or to the program.
func (s *session) shareBreakpoints() {
	in := &s.interpreter
	if in.link == nil || s.engine.State() == engine.Launched {
		return
	}
	in.needed = map[int]bool{}
	for _, b := range s.engine.Breakpoints() {
		if _, needed := s.interpretedLine(b); needed {
			in.needed[b.ID] = true
		}
	}
	if in.server != nil {
		s.sendInterpretedBreakpoints()
	}
	if in.lacking == "" && (in.server == nil && len(in.needed) > 0 || in.unanswered > 0 && s.engine.State() == engine.Stopped) {
		_ = s.python.Ask(numba.AwaitBreakpoints) // it fails if the program has ended
	}
}

func (s *session) sendInterpretedBreakpoints() {
	in := &s.interpreter
	bySource := map[string][]*engine.Breakpoint{}
	for source := range in.sent {
		bySource[source] = nil
	}
	for _, b := range s.engine.Breakpoints() {
		if line, _ := s.interpretedLine(b); line > 0 {
			bySource[b.Source] = append(bySource[b.Source], b)
		}
	}
	for source, breakpoints := range bySource {
		if slices.Equal(breakpoints, in.sent[source]) {
			continue
		}
		command, lines, functions := "setBreakpoints", []dap.SourceBreakpoint{}, []dap.FunctionBreakpoint{}
		for _, b := range breakpoints {
			line, _ := s.interpretedLine(b)
			lines = append(lines, dap.SourceBreakpoint{Line: line, Condition: b.Condition, HitCondition: b.HitCondition, LogMessage: b.LogMessage})
			functions = append(functions, dap.FunctionBreakpoint{Name: bareName(b.Function), Condition: b.Condition, HitCondition: b.HitCondition})
		}
		arguments := map[string]any{"source": dap.Source{Path: s.plan.Paths.ToDebuggee(source)}, "breakpoints": lines}
		if source == "" {
			command, arguments = "setFunctionBreakpoints", map[string]any{"breakpoints": functions}
		}
		in.unanswered++
		in.server.Send(command, arguments, func(response debugpy.Message) { s.noteInterpretedBreakpoints(breakpoints, response) })
	}
	if in.sent = bySource; in.unanswered == 0 {
		s.python.Withdraw(numba.AwaitBreakpoints)
	}
}

func (s *session) noteInterpretedBreakpoints(breakpoints []*engine.Breakpoint, response debugpy.Message) {
	in := &s.interpreter
	if in.unanswered--; in.unanswered == 0 {
		s.python.Withdraw(numba.AwaitBreakpoints)
	}
	if in.bound == nil {
		in.bound = map[int]int{}
	}
	var body dap.SetBreakpointsResponseBody
	_ = json.Unmarshal(response.Body, &body) // after a failure they stay pending
	for i, outcome := range body.Breakpoints[:min(len(body.Breakpoints), len(breakpoints))] {
		if b := breakpoints[i]; outcome.Verified && in.needed[b.ID] {
			in.bound[b.ID] = outcome.Line
			listener{s}.BreakpointChanged(b)
		}
	}
}

func (s *session) reviewUnbound() {
	for _, b := range s.engine.Breakpoints() {
		if s.interpreter.needed[b.ID] && !b.Status.Bound {
			listener{s}.BreakpointChanged(b)
		}
	}
}

// statusOf puts the two sides' outcomes together.
func (s *session) statusOf(b *engine.Breakpoint) engine.Status {
	status, in := b.Status, &s.interpreter
	if line, ok := in.bound[b.ID]; ok && !status.Bound {
		return engine.Status{Bound: true, Line: line}
	}
	if !status.Bound && in.needed[b.ID] && in.lacking != "" {
		status.Message = in.lacking
	}
	return status
}
