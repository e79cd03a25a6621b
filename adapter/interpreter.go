package adapter

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugpy"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
)

// interpreter is the half of a session that debugpy serves. While that has the program stopped, the
// engine has it running; and while the engine has it stopped, debugpy is frozen too.
type interpreter struct {
	link   *debugpy.Link
	server *debugpy.Server // nil until the agent has started it
	// lacking, if set, is why there will be no server.
	lacking string
	interpretedBreakpoints

	// suspended is debugpy's stop, if it has one. It is the client's if shown.
	suspended *dap.StoppedEventBody
	shown     bool
	// wantsStep means that the user has stepped. Otherwise a step that ends is one that the engine overtook.
	wantsStep   bool
	holdsArrays bool
}

// offerDebugpy costs nothing yet. The agent starts debugpy when it is first needed.
func (s *session) offerDebugpy() {
	s.interpreter = interpreter{}
	if s.python.HasAgent() && s.plan.Interpreted {
		s.interpreter.link = debugpy.NewLink()
		s.python.OfferDebugpy(s.interpreter.link.Token, s.interpreter.link.Expect)
	}
}

func (s *session) closeInterpreter() {
	if s.interpreter.link != nil {
		s.python.Withdraw(numba.AwaitBreakpoints)
		s.python.Withdraw(numba.EndStep)
	}
	s.interpreter.link.Close()
	s.interpreter = interpreter{}
}

func (s *session) hearInterpreter(message debugpy.Message) {
	in := &s.interpreter
	message.Server().Dispatch(message)
	switch message.Event {
	case debugpy.Connected:
		s.configureInterpreter(message.Server())
	case debugpy.Unavailable:
		in.lacking = "To stop in interpreted code, install debugpy in the program's Python: `conda install debugpy` or `pip install debugpy`."
		if message.Message != "" {
			in.lacking = "Interpreted code cannot be stopped, since debugpy failed to start: " + message.Message
		}
		s.python.Withdraw(numba.AwaitBreakpoints)
		s.reviewUnbound()
	case debugpy.Lost:
		if in.server == message.Server() {
			s.withdrawInterpretedStop()
			in.server, in.suspended = nil, nil
		}
	case "stopped":
		in.suspended = &dap.StoppedEventBody{}
		_ = json.Unmarshal(message.Body, in.suspended) // the stack shows what is missing
		in.suspended.ThreadId -= debugpy.ThreadBase
	case "output":
		var body dap.OutputEventBody
		// To debugpy, a step into compiled code looks like one that it had to skip.
		if json.Unmarshal(message.Body, &body) == nil && body.Category != "telemetry" && !strings.HasPrefix(body.Output, "Frame skipped") {
			s.flushRelays()
			s.send("output", dap.OutputEventBody{Category: "console", Output: body.Output})
		}
	}
}

func (s *session) configureInterpreter(server *debugpy.Server) {
	s.interpreter.server, s.interpreter.sent = server, nil
	server.Send("initialize", dap.InitializeRequestArguments{AdapterID: "debugpy", PathFormat: "path", LinesStartAt1: true, ColumnsStartAt1: true, SupportsVariableType: true}, nil)
	server.Send("attach", map[string]any{
		"justMyCode": s.plan.JustMyCode, "rules": []any{map[string]any{"path": filepath.Join(s.plan.TempDir, "**"), "include": false}},
	}, nil)
	server.Send("setDebuggerProperty", map[string]any{"multiThreadsSingleNotification": true}, nil)
	s.sendInterpretedBreakpoints()
	server.Send("configurationDone", struct{}{}, nil)
}

// showInterpretedStop announces debugpy's stop, once the engine is neither stopped nor in a step that it can finish.
func (s *session) showInterpretedStop() {
	in := &s.interpreter
	if in.suspended == nil || in.shown || s.engine.State() != engine.Running {
		return
	}
	stop := *in.suspended
	if stop.Reason == "step" && !in.wantsStep {
		s.resumeInterpreter("continue", stop.ThreadId)
		return
	}
	if s.engine.IsSteppingOtherThan(stop.ThreadId) {
		return
	}
	s.engine.CancelStep()
	s.engine.Threads() // announces any new one
	s.python.Withdraw(numba.EndStep)
	s.flushRelays()
	s.stop.clear()
	in.shown, in.wantsStep, s.stop.Stop = true, false, engine.Stop{Thread: stop.ThreadId}
	s.send("stopped", dap.StoppedEventBody{Reason: stop.Reason, ThreadId: stop.ThreadId, AllThreadsStopped: true})
}

// withdrawInterpretedStop is for when something else ends the stop that the client is showing.
func (s *session) withdrawInterpretedStop() {
	if in := &s.interpreter; in.shown {
		thread := s.stop.Thread
		s.stop.clear()
		s.resumeInterpreter("continue", thread)
		s.send("continued", dap.ContinuedEventBody{ThreadId: thread, AllThreadsContinued: true})
	}
}

func (s *session) resumeInterpreter(command string, thread int) {
	in := &s.interpreter
	in.suspended, in.shown = nil, false
	s.releaseArrays()
	arguments := map[string]any{"threadId": debugpy.ThreadBase + thread}
	if command == "continue" { // or old versions would resume only that one
		arguments["threadId"] = "*"
	}
	in.server.Send(command, arguments, nil)
}

// stepInterpreted also has the engine watch for a step into compiled code. Whichever stops first ends the step.
func (s *session) stepInterpreted(command string, thread int) error {
	if _, err := s.stackOf(thread); err != nil {
		return err
	}
	s.stop.clear()
	s.interpreter.wantsStep = true
	if command != "stepIn" {
		s.resumeInterpreter(command, thread)
		return nil
	}
	// The traps must be in place before the thread moves.
	s.interpreter.suspended, s.interpreter.shown = nil, false
	server := s.interpreter.server
	s.engine.StepIntoCode(thread, func() {
		if s.interpreter.server == server {
			s.resumeInterpreter(command, thread)
		}
	})
	return nil
}

// stepFromPause lets a step of the main thread end in the interpreter, if it is in no compiled code.
func (s *session) stepFromPause(thread int) {
	s.interpreter.wantsStep = true
	if thread == s.pid && s.python.CanStepOut() && s.engine.StepAwaitsEntry() {
		_ = s.python.Ask(numba.EndStep) // failing that, it ends in the next compiled function
	}
}
