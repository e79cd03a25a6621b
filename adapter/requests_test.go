package adapter

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/fake"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/session"
	"github.com/dap-numba/dap-numba/types"
)

// staged is a session with fake debuggers. Their one frame has the rows "quick" and "endless", which both scan.
type staged struct {
	*partner
	native, interpreter *fake.Debugger
	seq                 int
	scans               atomic.Int32
}

// stage leaves the program running.
func stage(t *testing.T, traits string) *staged {
	s := &staged{native: fake.New(), interpreter: fake.New(), seq: 1}
	frames := []debugger.Frame{{Name: "f", File: "/src/a b.py", Line: 3, Environment: inspect.NewFrame(s.scopes, evaluateName)}}
	s.native.Frames, s.interpreter.Frames = frames, frames
	s.partner = connectTo(t, traits, func(host debugger.Host, _ *launch.Plan, _ backend.Launcher) (*session.Debuggers, error) {
		s.native.Host, s.interpreter.Host = host, host
		return &session.Debuggers{Native: s.native, Interpreter: s.interpreter}, nil
	})
	s.call("launch", `{"program":"/bin/sh"}`)
	s.call("configurationDone", "null")
	return s
}

func (s *staged) scopes() []inspect.Scope {
	scanning := func(name string, work func(context.Context)) types.Field {
		return types.Field{Name: name, Value: types.Deferred{Load: func(task types.Task) (types.Value, error) {
			s.scans.Add(1)
			err := task.Run(name, func(ctx context.Context, _ func(float64)) error {
				work(ctx)
				return nil
			})
			return types.Group{Members: []types.Field{{Name: "max", Value: types.NewInt("int64", 26)}}}, err
		}}}
	}
	return []inspect.Scope{{Name: "Locals", Variables: []types.Field{
		scanning("quick", func(context.Context) {}),
		scanning("endless", func(ctx context.Context) { <-ctx.Done() }),
	}}}
}

// evaluateName panics at anything but a variable's name.
func evaluateName(_ types.Task, text string, variables []types.Field) (expr.Result, error) {
	i := slices.IndexFunc(variables, func(variable types.Field) bool { return variable.Name == text })
	return expr.Result{Value: variables[i].Value}, nil
}

// begin does not wait for the response.
func (s *staged) begin(command, arguments string, values ...any) int {
	s.seq++
	s.request(s.seq, command, fmt.Sprintf(arguments, values...))
	return s.seq
}

// call gives the response's body, or its message after an exclamation mark.
func (s *staged) call(command, arguments string, values ...any) string {
	s.begin(command, arguments, values...)
	return s.outcome(command)
}

func (s *staged) outcome(command string) string {
	reply, _ := s.await(command)
	if !reply.Success {
		return "!" + reply.Message
	}
	return string(reply.Body)
}

func (s *staged) expect(got, want string) {
	s.Helper()
	if !strings.Contains(got, want) {
		s.Errorf("got %s, want %s in it", got, want)
	}
}

func TestCompletionsFollowTheClientsBasesInBothDebuggers(t *testing.T) {
	for base, traits := range []string{`{"linesStartAt1":false,"columnsStartAt1":false}`, `{"linesStartAt1":true,"columnsStartAt1":true}`} {
		for _, isNative := range []bool{true, false} {
			s := stage(t, traits)
			frame := inspect.NewFrame(s.scopes, func(types.Task, string, []types.Field) (expr.Result, error) { return expr.Result{}, nil })
			s.native.Frames[0].Environment = frame
			s.stop(map[bool]*fake.Debugger{true: s.native, false: s.interpreter}[isNative])
			got := s.call("completions", `{"text":"en\nqu+en","line":%d,"column":%d}`, base+1, base+2)
			s.expect(got, `[{"label":"quick"`)
			s.expect(got, `"length":2`)
		}
	}
}

// machine has no memory.
type machine struct{ debugger.Machine }

func (machine) Memory() types.Memory { return types.Bytes{} }

func (s *staged) stop(in *fake.Debugger) {
	event := debugger.Event{Thread: fake.Thread, Reason: debugger.ReasonBreakpoint}
	if in == s.native {
		event.Machine = machine{}
	}
	in.Host.Spawn(func() { in.Stop(event) })
	s.await("stopped")
}

func (s *staged) reference(name string) int {
	var body struct{ VariablesReference int }
	if err := json.Unmarshal([]byte(s.call("evaluate", `{"expression":%q}`, name)), &body); err != nil {
		s.Fatal(err)
	}
	return body.VariablesReference
}

// scan returns once a scan is under way that only cancelling can end.
func (s *staged) scan() (request int) {
	request = s.begin("variables", `{"variablesReference":%d}`, s.reference("endless"))
	s.await("progressStart")
	return request
}

const showsProgress = `{"supportsProgressReporting":true}`

func TestRequestsAreTheSameAtEitherDebuggersStop(t *testing.T) {
	s := stage(t, "{}")
	for i, in := range []*fake.Debugger{s.native, s.interpreter} {
		s.stop(in)
		s.expect(s.call("stackTrace", `{"threadId":%d}`, fake.Thread), fmt.Sprintf(`"id":%d,"name":"f"`, i+1))
		s.expect(s.call("scopes", `{"frameId":%d}`, i+1), `"name":"Locals","presentationHint":"locals"`)
		s.expect(s.call("variables", `{"variablesReference":%d,"format":{"hex":true}}`, s.reference("quick")), `"value":"0x1a"`)
		s.call("continue", "{}")
	}
}

func TestPreconditions(t *testing.T) {
	s := stage(t, "{}")
	const read = `{"memoryReference":"0x10","count":8}`
	s.expect(s.call("scopes", "{}"), "!the program is running")
	s.stop(s.interpreter)
	s.expect(s.call("readMemory", read), "!this works only at a stop in compiled code")
	s.stop(s.native)
	s.expect(s.call("readMemory", read), `"unreadableBytes":8`)
}

func TestAnEventFollowsTheResponseThatCausedIt(t *testing.T) {
	s := stage(t, "{}")
	s.begin("pause", "{}")
	for _, want := range []string{"pause", "stopped"} {
		if next := s.read(); next.Command+next.Event != want {
			t.Fatalf("got %+v, want %s", next, want)
		}
	}
}

func TestLinesAndPathsAreInTheClientsTerms(t *testing.T) {
	s := stage(t, `{"linesStartAt1":false,"columnsStartAt1":false,"pathFormat":"uri"}`)
	s.native.Statuses[3] = debugger.Status{Bound: true, Line: 5}
	const uri = "file:///src/a%20b.py"
	s.expect(s.call("setBreakpoints", `{"source":{"path":%q},"breakpoints":[{"line":2}]}`, uri), `"path":"`+uri+`"},"line":4`)
	s.stop(s.native)
	s.expect(s.call("stackTrace", `{"threadId":%d}`, fake.Thread), `"path":"`+uri+`"},"line":2,"column":0`)
}

func TestAReferenceEndsWithItsStop(t *testing.T) {
	s := stage(t, "{}")
	s.stop(s.native)
	old := s.reference("quick")
	s.call("continue", "{}")
	s.stop(s.native)
	s.reference("quick")
	s.expect(s.call("variables", `{"variablesReference":%d}`, old), "!there is no variable")
}

func TestAScanHoldsUpNoOtherRequestAndCanBeCancelled(t *testing.T) {
	for _, cancel := range []string{`{"requestId":%d}`, `{"progressId":"%d"}`} {
		s := stage(t, showsProgress)
		s.stop(s.native)
		request := s.scan()
		s.expect(s.call("threads", "null"), "MainThread")
		s.begin("cancel", cancel, request)
		s.await("progressEnd")
		s.expect(s.outcome("variables"), "!cancelled")
	}
}

func TestLeavingAStopCancelsItsScans(t *testing.T) {
	for _, command := range []string{"continue", "next", "restart", "terminate", "disconnect"} {
		s := stage(t, showsProgress)
		s.stop(s.native)
		s.scan()
		if got := s.call(command, `{"threadId":%d}`, fake.Thread); strings.HasPrefix(got, "!") {
			t.Errorf("%s: %s", command, got)
		}
		s.expect(s.outcome("variables"), "!cancelled")
		if command == "terminate" { // the fake takes no notice, and would be given time to clean up
			s.call("disconnect", `{"terminateDebuggee":true}`)
		}
	}
}

func TestARowThatAScanMadeIsNotScannedForAgain(t *testing.T) {
	s := stage(t, "{}")
	s.stop(s.native)
	parent := s.reference("quick")
	s.call("variables", `{"variablesReference":%d}`, parent)
	s.expect(s.call("dataBreakpointInfo", `{"variablesReference":%d,"name":"max"}`, parent), `"dataId":null`)
	s.expect(s.call("setVariable", `{"variablesReference":%d,"name":"max","value":"1"}`, parent), "!cannot set max")
	if scans := s.scans.Load(); scans != 1 {
		t.Errorf("there were %d scans", scans)
	}
}

func TestAPanicFailsOneRequest(t *testing.T) {
	s := stage(t, "{}")
	s.stop(s.native)
	s.expect(s.call("evaluate", `{"expression":"unknown"}`), "!internal error")
	s.expect(s.call("threads", "null"), "MainThread")
}
