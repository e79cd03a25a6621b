package adapter

import (
	"cmp"
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/hdf5"
	"github.com/dap-numba/dap-numba/types"
)

func stackFamily() family {
	return family{
		map[string]command{
			"threads":    handler(initialized, (*session).threads),
			"stackTrace": handler(stopped, (*session).stackTrace),
			"scopes":     handler(stopped, (*session).scopes),
		},
		func(c *dap.Capabilities) { c.SupportsDelayedStackTraceLoading = true },
	}
}

// stopState is what holds until the program resumes.
type stopState struct {
	engine.Stop
	stacks      map[int][]engine.Frame
	frames      handles[frameKey, engine.Frame]
	nodes       handles[nodeKey, branch]
	scans       scans
	interpreted interpretedState
}

type frameKey struct{ thread, level int }

func (s *stopState) clear() {
	s.scans.end()
	if s.interpreted.over != nil {
		close(s.interpreted.over)
	}
	s.interpreted = interpretedState{}
	s.Stop, s.stacks = engine.Stop{}, nil
	s.frames.clear()
	s.nodes.clear()
}

func (s *session) threads(struct{}) (any, error) {
	threads := []dap.Thread{}
	for _, thread := range s.engine.Threads() {
		threads = append(threads, dap.Thread{Id: thread.ID, Name: thread.Name})
	}
	return dap.ThreadsResponseBody{Threads: threads}, nil
}

func (s *session) stackOf(thread int) ([]engine.Frame, error) {
	if stack, ok := s.stop.stacks[thread]; ok {
		return stack, nil
	}
	read := s.engine.Stack
	if s.interpreter.shown {
		read = s.interpretedStack
	}
	stack, err := read(thread)
	if err != nil {
		return nil, err
	}
	if returned := s.stop.Returned; returned != nil && thread == s.stop.Thread && stack[0].Scopes != nil {
		own := stack[0].Scopes
		stack[0].Scopes = func() []engine.Scope {
			scopes := own()
			scopes[0].Variables = append([]types.Field{*returned}, scopes[0].Variables...)
			return scopes
		}
	}
	if s.stop.stacks == nil {
		s.stop.stacks = map[int][]engine.Frame{}
	}
	s.stop.stacks[thread] = stack
	return stack, nil
}

func (s *session) stackTrace(arguments dap.StackTraceArguments) (any, error) {
	if arguments.StartFrame < 0 || arguments.Levels < 0 {
		return nil, fmt.Errorf("startFrame (%d) and levels (%d) cannot be negative", arguments.StartFrame, arguments.Levels)
	}
	stack, err := s.stackOf(arguments.ThreadId)
	if err != nil {
		return nil, err
	}
	frames, wanted := []dap.StackFrame{}, cmp.Or(arguments.Levels, types.MaxPage)
	for level := arguments.StartFrame; level < len(stack) && len(frames) < wanted; level++ {
		frame := stack[level]
		described := dap.StackFrame{Id: s.stop.frames.add(frameKey{arguments.ThreadId, level}, frame), Name: frame.Name}
		if frame.PC != 0 {
			described.InstructionPointerReference = addressText(frame.PC)
		}
		if frame.File == "" || frame.Library {
			described.PresentationHint = "subtle"
		}
		if frame.File != "" {
			described.Source = s.describeSource(frame.File)
			described.Line, described.Column = s.client.lineToClient(frame.Line), s.client.firstColumn
		}
		frames = append(frames, described)
	}
	return dap.StackTraceResponseBody{StackFrames: frames, TotalFrames: len(stack)}, nil
}

func (s *session) frame(id int) (engine.Frame, error) {
	frame, ok := s.stop.frames.get(id)
	if !ok {
		return frame, fmt.Errorf("there is no frame %d: a frame's id lasts only until the program resumes", id)
	}
	return frame, nil
}

func (s *session) scopes(arguments dap.ScopesArguments) (any, error) {
	frame, err := s.frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	scopes := []dap.Scope{}
	add := func(scope engine.Scope, variables func() []types.Field) {
		node := branch{arguments.FrameId, func() types.Node { return types.Root(scope.Name, scope.Qualifier, types.Group{Members: variables()}) }}
		// The key cannot be an expression's, since none ends in a colon.
		reference := s.stop.nodes.add(nodeKey{frame: arguments.FrameId, name: scope.Name + ":"}, node)
		scopes = append(scopes, dap.Scope{Name: scope.Name, VariablesReference: reference, Expensive: scope.Expensive})
	}
	if frame.Scopes != nil {
		for i, scope := range frame.Scopes() {
			add(scope, func() []types.Field { return frame.Scopes()[i].Variables })
		}
		scopes[0].PresentationHint = "locals"
	}
	if files, found := hdf5.OpenIn(s.pid); found && s.plan.CoreFile == "" {
		add(engine.Scope{Name: "HDF5 files (on disk)", Expensive: true}, files)
	}
	return dap.ScopesResponseBody{Scopes: scopes}, nil
}
