package debugpy

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/types"
)

// suspension is one of debugpy's stops.
type suspension struct {
	server  *server
	plan    *launch.Plan
	process Process
	thread  int

	step *debugger.Step // nil unless one has been prepared
	// arrays holds those that have been found since the program's code last ran.
	arrays      map[arrayKey]types.Value
	holdsArrays bool
}

type arrayKey struct {
	frame      int
	expression string
}

func newSuspension(s *server, plan *launch.Plan, process Process, thread int) *suspension {
	return &suspension{server: s, plan: plan, process: process, thread: thread, arrays: map[arrayKey]types.Value{}}
}

func (s *suspension) prepare(step debugger.Step) { s.step = &step }

var stepCommands = map[debugger.StepKind]string{debugger.StepOver: "next", debugger.StepIn: "stepIn", debugger.StepOut: "stepOut"}

// end lets the program go on.
func (s *suspension) end() {
	if s.holdsArrays {
		s.server.send("evaluate", dap.EvaluateArguments{Expression: releaseArrays, Context: "watch"}, nil)
	}
	if s.step == nil {
		s.server.send("continue", map[string]any{"threadId": "*"}, nil) // or old versions would resume only one
		return
	}
	arguments := map[string]any{"threadId": threadBase + s.step.Thread}
	if s.step.Into != nil {
		arguments["targetId"] = s.step.Into.ID
	}
	s.server.send(stepCommands[s.step.Kind], arguments, nil)
}

func (s *suspension) stack(q *debugger.Query, thread int) ([]debugger.Frame, error) {
	var threads dap.ThreadsResponseBody
	if err := s.server.call(q, "threads", struct{}{}, &threads); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(threads.Threads, func(t dap.Thread) bool { return t.Id == threadBase+thread }) {
		return []debugger.Frame{{Name: "(running outside the interpreter)"}}, nil
	}
	var body dap.StackTraceResponseBody
	if err := s.server.call(q, "stackTrace", dap.StackTraceArguments{ThreadId: threadBase + thread}, &body); err != nil {
		return nil, err
	}
	var stack []debugger.Frame
	for _, theirs := range body.StackFrames {
		if theirs.Source == nil || s.plan.Paths.Real(theirs.Source.Path) == "" || s.plan.IsTemporary(theirs.Source.Path) {
			continue
		}
		stack = append(stack, debugger.Frame{
			Name:        theirs.Name,
			File:        theirs.Source.Path,
			Line:        theirs.Line,
			Library:     theirs.PresentationHint == "subtle",
			Environment: newFrame(s, theirs.Id),
		})
	}
	if stack == nil {
		return []debugger.Frame{{Name: "(outside your code)"}}, nil
	}
	return stack, nil
}

// read makes a request that should leave the program as it is. As in debugpy, any code that it runs passes its breakpoints.
func (s *suspension) read(q *debugger.Query, command string, arguments, body any) error {
	defer s.process.Mute(s.thread)()
	return s.server.call(q, command, arguments, body)
}

// change makes a request that may free or rebind an array.
func (s *suspension) change(q *debugger.Query, command string, arguments, body any) error {
	q.Stop.CancelScans()
	clear(s.arrays)
	return s.read(q, command, arguments, body)
}

// array finds where an expression's elements lie, so that they can be read without the interpreter.
func (s *suspension) array(q *debugger.Query, frame int, expression string) (types.Value, error) {
	key := arrayKey{frame, expression}
	if array, known := s.arrays[key]; known {
		return array, nil
	}
	s.holdsArrays = true
	var body dap.EvaluateResponseBody
	arguments := dap.EvaluateArguments{Expression: describeArray(expression), FrameId: frame, Context: "clipboard"}
	if err := s.read(q, "evaluate", arguments, &body); err != nil {
		return nil, lastLine(err)
	}
	array, err := arrayFrom(body.Result, procfs.Memory(s.process.PID()))
	if errors.Is(err, errRaised) { // for a watch, debugpy words it as Python does
		arguments.Expression, arguments.Context = expression, "watch"
		return nil, cmp.Or(s.read(q, "evaluate", arguments, &dap.EvaluateResponseBody{}), errors.New(body.Result))
	}
	if err != nil {
		return nil, err
	}
	s.arrays[key] = array
	return array, nil
}

// lastLine leaves out a traceback through the agent.
func lastLine(err error) error {
	text := strings.TrimSpace(err.Error())
	if !strings.Contains(text, "\n") {
		return err
	}
	return errors.New(text[strings.LastIndex(text, "\n")+1:])
}
