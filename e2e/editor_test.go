package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
)

// editor keeps what an editor would of a session.
type editor struct {
	*client.Client
	watchdog *time.Timer
	// violations are the messages that break the protocol.
	violations []error
	onRequest  func(client.Message) error
	// children holds the configurations of the sessions that the adapter has asked for.
	children []json.RawMessage

	// bodies holds each event's, by its name, as soon as it is read.
	bodies map[string][]json.RawMessage

	configured, terminated bool
	pid                    int
	exitCode               *int
	output                 map[string]string // by category
	breakpoints            map[int]dapio.Breakpoint
	threads                map[int]bool

	stop   dap.StoppedEventBody
	frames []dap.StackFrame // nil unless the program is stopped
	frame  dap.StackFrame   // the selected one
}

func openEditor(profile client.Profile, dir string, environment []string) (*editor, error) {
	adapter := exec.Command(binary)
	adapter.Dir, adapter.Env = dir, environment
	return startEditor(adapter, profile)
}

func startEditor(adapter *exec.Cmd, profile client.Profile) (*editor, error) {
	adapter.Stderr = os.Stderr
	c, err := client.Start(adapter, profile)
	if err != nil {
		return nil, err
	}
	return newEditor(c)
}

func newEditor(c *client.Client) (*editor, error) {
	e := &editor{Client: c, output: map[string]string{}, breakpoints: map[int]dapio.Breakpoint{}, threads: map[int]bool{}}
	e.bodies = map[string][]json.RawMessage{}
	e.watchdog = time.AfterFunc(*patience, c.Close)
	c.Observe = func(message []byte) {
		err := checkMessage(message)
		var request client.Message
		if json.Unmarshal(message, &request) == nil && request.Type == "request" { // a launch may be waiting for the answer
			err = errors.Join(err, e.onRequest(request))
		}
		if request.Type == "event" && request.Event != "output" {
			e.bodies[request.Event] = append(e.bodies[request.Event], request.Body)
		}
		if err != nil {
			e.violations = append(e.violations, fmt.Errorf("%w in %.300s", err, message))
		}
	}
	if _, err := c.Initialize(); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e *editor) close() error {
	e.watchdog.Stop()
	return errors.Join(e.Call("disconnect", nil, nil), e.Wait(), errors.Join(e.violations...))
}

// proceed sends a request that resumes the program. The first, if it is continue, starts it.
func (e *editor) proceed(command string) error {
	e.frames = nil
	if !e.configured && command == "continue" {
		e.configured = true
		return e.Call("configurationDone", nil, nil)
	}
	return e.Call(command, map[string]int{"threadId": e.stop.ThreadId}, nil)
}

// move resumes the program, and waits until it stops or ends.
func (e *editor) move(command string) error {
	if err := e.proceed(command); err != nil {
		return err
	}
	return e.settle()
}

func (e *editor) settle() error {
	return e.until(func() bool { return e.frames != nil || e.terminated })
}

func (e *editor) until(done func() bool) error {
	for !done() {
		if e.terminated {
			return fmt.Errorf("the program has ended\n%s", e.transcript())
		}
		event, err := e.NextEvent()
		if err == nil {
			err = e.apply(event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) transcript() string {
	return e.output["stdout"] + e.output["stderr"] + e.output["console"]
}

func (e *editor) apply(event client.Message) error {
	var body struct {
		dap.OutputEventBody
		dap.ProcessEventBody
		dap.ExitedEventBody
		Reason     string           `json:"reason"`
		Thread     int              `json:"threadId"`
		Breakpoint dapio.Breakpoint `json:"breakpoint"`
	}
	if err := event.Decode(&body); err != nil {
		return err
	}
	switch event.Event {
	case "output":
		e.output[body.Category] += body.Output
	case "process":
		e.pid = body.SystemProcessId
	case "thread":
		e.threads[body.Thread] = body.Reason == "started"
	case "breakpoint":
		e.breakpoints[body.Breakpoint.Id] = body.Breakpoint
	case "exited":
		e.exitCode = &body.ExitCode
	case "terminated":
		e.terminated = true
	case "continued":
		e.frames = nil
	case "stopped":
		return e.stopped(event)
	}
	return nil
}

func (e *editor) stopped(event client.Message) (err error) {
	if e.frames != nil {
		return errors.New("a second stopped event for one halt")
	}
	e.stop = dap.StoppedEventBody{}
	if err := event.Decode(&e.stop); err != nil {
		return err
	}
	if !e.threads[e.stop.ThreadId] {
		return fmt.Errorf("thread %d stopped, but was never announced", e.stop.ThreadId)
	}
	if e.frames, _, err = e.Stack(e.stop.ThreadId); err != nil {
		return err
	}
	e.frame = e.frames[0]
	if visible := e.sourceFrames(); len(visible) > 0 {
		e.frame = visible[0]
	}
	return nil
}

func (e *editor) sourceFrames() (frames []dap.StackFrame) {
	for _, frame := range e.frames {
		if frame.Source != nil && frame.PresentationHint != "subtle" {
			frames = append(frames, frame)
		}
	}
	return frames
}

// scope finds one by the start of its name.
func (e *editor) scope(name string) (client.Row, error) {
	if e.frames == nil {
		return client.Row{}, fmt.Errorf("the program is not stopped\n%s", e.transcript())
	}
	scopes, err := e.Scopes(e.frame.Id)
	for _, scope := range scopes {
		if strings.HasPrefix(scope.Name, name) {
			return scope, nil
		}
	}
	return client.Row{}, errors.Join(err, fmt.Errorf("there is no scope %s", name))
}

func (e *editor) evaluate(expression, context string) (dap.Variable, error) {
	return e.Evaluate(dap.EvaluateArguments{Expression: expression, FrameId: e.frame.Id, Context: context})
}
