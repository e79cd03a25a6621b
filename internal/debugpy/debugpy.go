// Package debugpy is the debugger for interpreted Python: a client of the debugpy server that an agent
// starts inside the program, when it is first needed.
//
// That server is frozen whenever the process is, so nothing here waits for it with the session's lock held.
package debugpy

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Agent is the part of the program that starts debugpy.
type Agent interface {
	// Offer lets debugpy be started. Only then is expect asked for the port that it is to connect to.
	Offer(token string, expect func() (port int, err error))
	// AddModule makes a module importable in the program, and gives its full name.
	AddModule(name string, text []byte) (string, error)
	// Line gives a breakpoint's line for debugpy, or 0 if it is none of its business, and says if it
	// is worth starting debugpy for. For a function, the line is any but 0.
	Line(*debugger.Breakpoint) (line int, needed bool)

	// HoldMainThread starts debugpy, and holds the thread until ReleaseMainThread.
	HoldMainThread()
	ReleaseMainThread()
	// StopMainThread starts debugpy, and has it end a step of that thread, unless CancelStop comes first.
	StopMainThread()
	CancelStop()
}

// Process is what debugpy needs of the debugger that controls the process. A debugger.Native is one.
type Process interface {
	PID() int
	State() debugger.State
	Mute(thread int) (unmute func())
}

// Debugger debugs one run of a program.
type Debugger struct {
	host    debugger.Host
	plan    *launch.Plan
	agent   Agent
	process Process

	link        *link
	hits        *hits
	breakpoints *breakpoints
	server      *server     // nil until the agent has started it, and once it has gone
	suspension  *suspension // nil unless the server has a stop
	closed      bool
}

var _ debugger.Debugger = (*Debugger)(nil)

// New costs the program nothing yet.
func New(host debugger.Host, plan *launch.Plan, agent Agent, process Process) *Debugger {
	token := newToken()
	d := &Debugger{host: host, plan: plan, agent: agent, process: process, link: newLink(token)}
	d.hits = newHits(host, agent, process.PID())
	d.breakpoints = newBreakpoints(host, plan, agent, d.hits)
	agent.Offer(token, d.link.expect)
	host.Spawn(d.listen)
	return d
}

func (d *Debugger) listen() {
	for {
		var next message
		var ok bool
		debugger.Unlocked(d.host, func() { next, ok = d.link.receive() })
		if !ok || d.closed {
			return
		}
		if err := panics.Catch(func() { d.hear(next) }); err != nil {
			// It might hold the program at a stop that no one has been told of.
			d.host.Notice("Interpreted code can no longer be stopped, after an " + err.Error())
			_ = d.Close() // it cannot fail
			d.host.Resumed(d)
		}
	}
}

func (d *Debugger) hear(next message) {
	next.Server.dispatch(next)
	switch next.Event {
	case connected:
		d.configure(next.Server)
	case unavailable:
		d.breakpoints.giveUp(whyUnavailable(next.Message))
	case lost:
		d.noteLoss(next.Server)
	case "stopped":
		d.noteStop(next.Body)
	case "output":
		d.noteOutput(next.Body)
	}
}

func whyUnavailable(failure string) string {
	if failure == "" {
		return "To stop in interpreted code, install debugpy in the program's Python: `conda install debugpy` or `pip install debugpy`."
	}
	return "Interpreted code cannot be stopped, since debugpy failed to start: " + failure
}

func (d *Debugger) configure(s *server) {
	d.server = s
	s.send("initialize", dap.InitializeRequestArguments{
		AdapterID: "debugpy", PathFormat: "path", LinesStartAt1: true, ColumnsStartAt1: true, SupportsVariableType: true,
	}, nil)
	hideAgent := map[string]any{"path": filepath.Join(d.plan.TempDir, "**"), "include": false}
	s.send("attach", map[string]any{"justMyCode": d.plan.JustMyCode, "rules": []any{hideAgent}}, nil)
	s.send("setDebuggerProperty", map[string]any{"multiThreadsSingleNotification": true}, nil)
	d.breakpoints.connect(s)
	s.send("configurationDone", struct{}{}, nil)
}

func (d *Debugger) noteLoss(s *server) {
	if d.server != s {
		return
	}
	d.server, d.suspension = nil, nil
	d.breakpoints.connect(nil)
	d.host.Resumed(d)
}

func (d *Debugger) noteStop(body json.RawMessage) {
	var stop dap.StoppedEventBody
	_ = json.Unmarshal(body, &stop) // the stack shows what is missing
	thread := stop.ThreadId - threadBase
	d.suspension = newSuspension(d.server, d.plan, d.process, thread)
	d.host.Stopped(d, debugger.Event{Thread: thread, Reason: debugger.Reason(stop.Reason)})
}

func (d *Debugger) noteOutput(body json.RawMessage) {
	var output dap.OutputEventBody
	if json.Unmarshal(body, &output) != nil || output.Category == "telemetry" {
		return
	}
	// To debugpy, a step into compiled code looks like one that it had to skip.
	if !strings.HasPrefix(output.Output, "Frame skipped") {
		d.host.Notice(strings.TrimSuffix(output.Output, "\n"))
	}
}

// SetBreakpoints implements debugger.Debugger.
func (d *Debugger) SetBreakpoints(source string, breakpoints []*debugger.Breakpoint) {
	if !d.closed {
		d.breakpoints.set(source, breakpoints, d.process.State() == debugger.Stopped, d.suspension != nil)
	}
}

// Status implements debugger.Debugger.
func (d *Debugger) Status(breakpoint *debugger.Breakpoint) debugger.Status {
	return d.breakpoints.status(breakpoint)
}

var errNoStop = errors.New("debugpy has no stop")

// Stack implements debugger.Debugger.
func (d *Debugger) Stack(q *debugger.Query, thread int) ([]debugger.Frame, error) {
	if d.suspension == nil {
		return nil, errNoStop
	}
	stack, err := d.suspension.stack(q, thread)
	if err == nil && q.Stop.Returned != nil && thread == q.Stop.Thread && stack[0].Environment != nil {
		stack[0].Environment = returnedTo{stack[0].Environment, *q.Stop.Returned}
	}
	return stack, err
}

// Step implements debugger.Debugger. The interpreter has no instructions to step by.
func (d *Debugger) Step(step debugger.Step) error {
	if d.suspension == nil {
		return errNoStop
	}
	d.suspension.prepare(step)
	return nil
}

// Continue implements debugger.Debugger.
func (d *Debugger) Continue() {
	if d.suspension != nil {
		d.suspension.end()
		d.suspension = nil
	}
}

// JoinStep implements debugger.Debugger. Only the main thread can be made to run the agent.
func (d *Debugger) JoinStep(thread int, ready func()) {
	if thread == d.process.PID() && !d.closed {
		d.agent.StopMainThread()
	}
	ready()
}

// CancelStep implements debugger.Debugger. A step that debugpy has begun cannot be taken back, and still reports its end.
func (d *Debugger) CancelStep() { d.agent.CancelStop() }

// Close implements debugger.Debugger. It lets the program go on.
func (d *Debugger) Close() error {
	if d.closed {
		return nil
	}
	d.closed = true
	d.server, d.suspension = nil, nil
	d.agent.ReleaseMainThread()
	d.agent.CancelStop()
	d.hits.close()
	d.link.close()
	return nil
}
