package adapter

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/debugpy"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

// interpretedState is what holds of debugpy's stop until the program resumes.
type interpretedState struct {
	frames map[frameKey]int // debugpy's ids
	arrays map[nodeKey]types.Value
	over   chan struct{} // closed with the stop, if anything has waited
}

// callInterpreter steps aside until debugpy answers, or its stop is over.
func (s *session) callInterpreter(command string, arguments, body any) error {
	if !s.interpreter.shown {
		return errCancelled
	}
	if s.stop.interpreted.over == nil {
		s.stop.interpreted.over = make(chan struct{})
	}
	over, cancelled, answered := s.stop.interpreted.over, s.task.incoming.ctx.Done(), make(chan debugpy.Message, 1)
	s.interpreter.server.Send(command, arguments, func(response debugpy.Message) { answered <- response })
	var response *debugpy.Message
	s.aside(func() {
		select {
		case message := <-answered:
			response = &message
		case <-over:
		case <-cancelled:
		}
	})
	switch {
	case response == nil || s.stop.interpreted.over != over:
		return errCancelled
	case !response.Success || response.Body == nil:
		return response.Err()
	}
	return json.Unmarshal(response.Body, body)
}

func (s *session) interpretedStack(thread int) ([]engine.Frame, error) {
	var threads dap.ThreadsResponseBody
	var body dap.StackTraceResponseBody
	err := s.callInterpreter("threads", struct{}{}, &threads)
	if err == nil && !slices.ContainsFunc(threads.Threads, func(t dap.Thread) bool { return t.Id == debugpy.ThreadBase+thread }) {
		return []engine.Frame{{Name: "(running outside the interpreter)"}}, nil
	}
	if err == nil {
		err = s.callInterpreter("stackTrace", dap.StackTraceArguments{ThreadId: debugpy.ThreadBase + thread}, &body)
	}
	if err != nil {
		return nil, err
	}
	if s.stop.interpreted.frames == nil {
		s.stop.interpreted.frames = map[frameKey]int{}
	}
	var stack []engine.Frame
	for _, frame := range body.StackFrames {
		if frame.Source == nil || s.plan.Paths.Real(frame.Source.Path) == "" || s.plan.IsTemporary(frame.Source.Path) {
			continue
		}
		s.stop.interpreted.frames[frameKey{thread, len(stack)}] = frame.Id
		stack = append(stack, engine.Frame{
			Name: frame.Name, File: frame.Source.Path, Line: frame.Line, Library: frame.PresentationHint == "subtle",
			Scopes: func() []engine.Scope { return nil }, Language: s.arraysIn(frame.Id),
		})
	}
	if stack == nil {
		return []engine.Frame{{Name: "(outside your code)"}}, nil
	}
	return stack, nil
}

// arraysIn is how the array requests see an interpreted frame. All else is forwarded.
func (s *session) arraysIn(frame int) expr.Language {
	return func(_ types.Task, expression string, _ []types.Field) (expr.Result, error) {
		key := nodeKey{frame: frame, name: expression}
		if s.stop.interpreted.arrays[key] == nil {
			var body dap.EvaluateResponseBody
			if err := s.callInterpreter("evaluate", dap.EvaluateArguments{Expression: debugpy.DescribeArray(expression), FrameId: frame, Context: "clipboard"}, &body); err != nil {
				return expr.Result{}, lastLine(err)
			}
			array, err := debugpy.ArrayFrom(body.Result, procfs.Memory(s.pid))
			if err != nil {
				return expr.Result{}, err
			}
			if s.stop.interpreted.arrays == nil {
				s.stop.interpreted.arrays = map[nodeKey]types.Value{}
			}
			s.stop.interpreted.arrays[key], s.interpreter.holdsArrays = array, true
		}
		return expr.Result{Value: s.stop.interpreted.arrays[key], Path: "(" + expression + ")"}, nil
	}
}

// lastLine leaves out a traceback through the agent.
func lastLine(err error) error {
	if text := strings.TrimSpace(err.Error()); strings.Contains(text, "\n") {
		return errors.New(text[strings.LastIndex(text, "\n")+1:])
	}
	return err
}

func (s *session) releaseArrays() {
	if in := &s.interpreter; in.holdsArrays {
		in.holdsArrays = false
		in.server.Send("evaluate", dap.EvaluateArguments{Expression: debugpy.ReleaseArrays, Context: "watch"}, nil)
	}
}

var forwarded = []string{"scopes", "variables", "evaluate", "setVariable", "setExpression", "completions"}

// forward passes a request about an interpreted frame to debugpy. Its references follow ours.
func (s *session) forward(next incoming) (body any, isInterpreted bool, err error) {
	var ids struct{ FrameID, VariablesReference int }
	var arguments map[string]any
	if !s.interpreter.shown || !slices.Contains(forwarded, next.Command) || json.Unmarshal(next.Arguments, &ids) != nil || json.Unmarshal(next.Arguments, &arguments) != nil || arguments == nil {
		return nil, false, nil
	}
	if _, byReference := arguments["variablesReference"]; byReference {
		if ids.VariablesReference <= mostHandles {
			return nil, false, nil
		}
		arguments["variablesReference"] = ids.VariablesReference - mostHandles
	} else if arguments["frameId"], isInterpreted = s.interpretedFrame(ids.FrameID); !isInterpreted {
		return nil, false, nil
	}
	if next.Command != "scopes" && next.Command != "variables" && arguments["context"] != "watch" && arguments["context"] != "hover" {
		s.stop.scans.end() // it may free or rebind an array
		s.stop.interpreted.arrays = nil
	}
	// As in debugpy, code that the console runs passes its breakpoints.
	defer s.engine.Mute(s.stop.Thread)()
	err = s.callInterpreter(next.Command, arguments, &body)
	return adopted(body), true, err
}

func (s *session) interpretedFrame(id int) (int, bool) {
	key := frameKey{thread: s.stop.Thread}
	if id == 0 {
		_, _ = s.stackOf(key.thread) // without one, our own handler says why
	} else if key, _ = s.stop.frames.keyOf(id); key.thread == 0 {
		return 0, false
	}
	theirs, ok := s.stop.interpreted.frames[key]
	return theirs, ok
}

// adopted makes a body of debugpy's keep our promises: no nulls, and values of one short line.
func adopted(body any) any {
	switch body := body.(type) {
	case []any:
		for _, element := range body {
			adopted(element)
		}
	case map[string]any:
		maps.DeleteFunc(body, func(_ string, member any) bool { return adopted(member) == nil })
		if reference, _ := body["variablesReference"].(float64); reference > 0 {
			body["variablesReference"] = int(reference) + mostHandles
		}
		if value, ok := body["value"].(string); ok {
			lines := strings.Split(value, "\n")
			for i := 1; i < len(lines); i++ {
				lines[i] = strings.TrimSpace(lines[i])
			}
			body["value"] = types.Summary(types.Text{Text: strings.Join(lines, " ")}, types.Style{})
		}
	}
	return body
}
