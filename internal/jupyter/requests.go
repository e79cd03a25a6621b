package jupyter

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/jupyter/wire"
	"github.com/dap-numba/dap-numba/internal/source"
)

// request is the content of a debug_request.
type request struct {
	Seq       int             `json:"seq"`
	Command   string          `json:"command"`
	Arguments json.RawMessage `json:"arguments"`

	message wire.Message
}

var (
	// forKernel are about the notebook's variables, which ipykernel lists between stops.
	forKernel = []string{"inspectVariables", "richInspectVariables", "modules", "variables"}
	resuming  = []string{"continue", "next", "stepIn", "stepOut"}
	// notOffered would replace the process that the server has started.
	notOffered = []string{"launch", "restart", "terminate"}
)

// handle takes a debug_request, unless it is for ipykernel.
func (s *session) handle(message wire.Message) bool {
	<-s.isReady
	r, err := convert[request](message.Content)
	r.message = message
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped == 0 && slices.Contains(forKernel, r.Command) {
		return false
	}
	s.channels.setState(message, "busy")
	if err == nil {
		err = s.dispatch(r)
	}
	if err != nil {
		s.respond(r, nil, err)
	}
	return true
}

// dispatch sees to the response, unless it gives an error.
func (s *session) dispatch(r request) error {
	var body any
	var err error
	switch r.Command {
	case "debugInfo":
		body = s.debugInfo()
	case "initialize":
		body, err = s.switchOn(r)
	case "attach":
		s.event("initialized", struct{}{})
	case "configurationDone":
	case "disconnect":
		s.switchOff()
		defer s.event("terminated", struct{}{})
	case "dumpCell":
		body, err = s.dumpCell(r)
	case "inspectVariables":
		body = map[string][]any{"variables": {}}
	case "modules":
		body = map[string]any{"modules": []any{}, "totalModules": 0}
	default:
		return s.dispatchToAdapter(r)
	}
	if err == nil {
		s.respond(r, body, nil)
	}
	return err
}

func (s *session) dispatchToAdapter(r request) error {
	switch {
	case s.front == nil:
		return errors.New("debugging is off: send initialize first")
	case slices.Contains(notOffered, r.Command):
		return errors.New("a notebook's kernel is started, restarted and ended by its server")
	case r.Command == "setBreakpoints":
		return s.setBreakpoints(r)
	case r.Command == "setExceptionBreakpoints":
		return s.setFilters(r)
	case r.Command == "source":
		return s.source(r)
	case r.Command == "richInspectVariables":
		return s.render(r)
	}
	return s.passOn(r, r.Arguments)
}

// passOn has the adapter answer a request, in the manner of the front end that made it.
func (s *session) passOn(r request, arguments any) error {
	front := s.front
	return s.relay(r, r.Command, arguments, func(body json.RawMessage) (any, error) {
		if slices.Contains(resuming, r.Command) {
			s.resumed()
		}
		return front.adaptResponse(r.Command, body)
	})
}

// relay answers with what a function makes of the adapter's response, which it gets under the lock.
func (s *session) relay(r request, command string, arguments any, adapt func(json.RawMessage) (any, error)) error {
	return s.adapter.Begin(command, arguments, func(response client.Message) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !response.Success {
			s.respond(r, nil, errors.New(response.Message))
			return
		}
		body, err := adapt(response.Body)
		s.respond(r, body, err)
	})
}

func (s *session) respond(r request, body any, err error) {
	s.seq++
	response := map[string]any{"seq": s.seq, "type": "response", "request_seq": r.Seq, "command": r.Command, "success": err == nil, "body": body}
	if body == nil || err != nil {
		response["body"] = struct{}{}
	}
	if err != nil {
		response["message"] = err.Error()
	}
	s.channels.reply(r.message, "debug_reply", response)
}

func (s *session) debugInfo() any {
	files, stopped := []any{}, []int{}
	for _, path := range slices.Sorted(maps.Keys(s.breakpoints)) {
		files = append(files, map[string]any{"source": path, "breakpoints": s.breakpoints[path]})
	}
	if s.stopped != 0 {
		stopped = append(stopped, s.stopped)
	}
	return map[string]any{
		"isStarted": s.front != nil, "breakpoints": files, "stoppedThreads": stopped,
		"hashMethod": "Murmur2", "hashSeed": uint32(hashSeed), "tmpFilePrefix": s.folder.cells() + "/", "tmpFileSuffix": ".py",
		"richRendering": true, "copyToGlobals": false, "exceptionPaths": []string{},
	}
}

func (s *session) switchOn(r request) (any, error) {
	arguments, err := convert[dap.InitializeRequestArguments](r.Arguments)
	if err != nil {
		return nil, err
	}
	s.front = &frontEnd{id: arguments.ClientID, folder: s.folder}
	offered := struct {
		dap.Capabilities
		// IsOurs lets the VS Code extension tell this kernel from a plain one.
		IsOurs bool `json:"dapNumba"`
	}{s.capabilities, true}
	offered.SupportsRestartRequest, offered.SupportsTerminateRequest, offered.SupportTerminateDebuggee = false, false, false
	offered.SupportsCancelRequest = false              // the two sides number requests apart
	offered.SupportsBreakpointLocationsRequest = false // VS Code does not map its lines back to a cell
	return offered, nil
}

func (s *session) dumpCell(r request) (any, error) {
	arguments, err := convert[struct{ Code string }](r.Arguments)
	if err != nil {
		return nil, err
	}
	path, err := s.folder.writeCell(arguments.Code)
	if s.front != nil {
		s.front.noteCell(path, arguments.Code)
	}
	return map[string]string{"sourcePath": path}, err
}

func (s *session) setBreakpoints(r request) error {
	arguments, err := convert[dap.SetBreakpointsArguments](r.Arguments)
	if err != nil {
		return err
	}
	s.front.adaptBreakpoints(&arguments)
	if path := arguments.Source.Path; len(arguments.Breakpoints) == 0 {
		delete(s.breakpoints, path)
	} else if path != "" {
		s.breakpoints[path] = arguments.Breakpoints
	}
	return s.passOn(r, arguments)
}

func (s *session) setFilters(r request) error {
	arguments, err := convert[dap.SetExceptionBreakpointsArguments](r.Arguments)
	if err != nil {
		return err
	}
	for _, option := range arguments.FilterOptions {
		arguments.Filters = append(arguments.Filters, option.FilterId)
	}
	s.reporter.setFilters(arguments.Filters)
	// The adapter takes requests in order, so by this response the filters are in force.
	return s.relay(r, "threads", nil, func(json.RawMessage) (any, error) { return nil, nil })
}

// source also takes a bare path, as JupyterLab has no other way to read a file of the kernel's.
func (s *session) source(r request) error {
	arguments, err := convert[dap.SourceArguments](r.Arguments)
	if err != nil {
		return err
	}
	if arguments.Source == nil || cmp.Or(arguments.SourceReference, arguments.Source.SourceReference) != 0 {
		return s.passOn(r, r.Arguments)
	}
	text, err := source.ReadText(arguments.Source.Path)
	if err == nil {
		s.respond(r, dap.SourceResponseBody{Content: text}, nil)
	}
	return err
}

// render gives a variable at a stop as plain text.
func (s *session) render(r request) error {
	arguments, err := convert[struct {
		VariableName string
		FrameID      int
	}](r.Arguments)
	if err != nil {
		return err
	}
	watch := dap.EvaluateArguments{Expression: arguments.VariableName, FrameId: arguments.FrameID, Context: "clipboard"}
	return s.relay(r, "evaluate", watch, func(body json.RawMessage) (any, error) {
		value, err := convert[dap.EvaluateResponseBody](body)
		return map[string]any{"data": map[string]string{"text/plain": value.Result}, "metadata": struct{}{}}, err
	})
}
