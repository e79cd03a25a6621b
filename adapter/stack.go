package adapter

import (
	"cmp"
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

func stackFamily() family {
	return family{
		map[string]command{
			"threads":    handler(initialized, threads),
			"stackTrace": handler(stopped, stackTrace),
			"scopes":     handler(stopped, scopes),
		},
		func(c *dap.Capabilities) { c.SupportsDelayedStackTraceLoading = true },
	}
}

func threads(r *request, _ struct{}) (any, error) {
	described := []dap.Thread{}
	for _, thread := range r.session.Threads() {
		described = append(described, dap.Thread{Id: thread.ID, Name: thread.Name})
	}
	return dap.ThreadsResponseBody{Threads: described}, nil
}

func stackTrace(r *request, arguments dap.StackTraceArguments) (any, error) {
	if arguments.StartFrame < 0 || arguments.Levels < 0 {
		return nil, fmt.Errorf("startFrame (%d) and levels (%d) cannot be negative", arguments.StartFrame, arguments.Levels)
	}
	stack, err := r.stop.Stack(r.query, arguments.ThreadId)
	if err != nil {
		return nil, err
	}
	frames := []dap.StackFrame{}
	wanted := cmp.Or(arguments.Levels, types.MaxPage)
	for level := arguments.StartFrame; level < len(stack) && len(frames) < wanted; level++ {
		frames = append(frames, describeFrame(r, r.stop.FrameID(arguments.ThreadId, level), stack[level]))
	}
	return dap.StackTraceResponseBody{StackFrames: frames, TotalFrames: len(stack)}, nil
}

func describeFrame(r *request, id int, frame debugger.Frame) dap.StackFrame {
	described := dap.StackFrame{Id: id, Name: frame.Name, InstructionPointerReference: memoryReference(frame.PC)}
	if frame.File == "" || frame.Library {
		described.PresentationHint = "subtle"
	}
	if frame.File != "" {
		described.Source = r.sources.describe(frame.File)
		described.Line = r.client.lineToClient(frame.Line)
		described.Column = r.client.firstColumn()
	}
	return described
}

func scopes(r *request, arguments dap.ScopesArguments) (any, error) {
	frame, err := r.stop.Frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	found, err := r.session.Scopes(r.query, frame)
	if err != nil {
		return nil, err
	}
	described := make([]dap.Scope, len(found))
	for i, scope := range found {
		key := debugger.Key{Frame: arguments.FrameId, Name: scope.Name, IsScope: true}
		described[i] = dap.Scope{Name: scope.Name, VariablesReference: r.stop.Reference(key, scope.Container), Expensive: scope.Expensive}
		if scope.IsLocals {
			described[i].PresentationHint = "locals"
		}
	}
	return dap.ScopesResponseBody{Scopes: described}, nil
}
