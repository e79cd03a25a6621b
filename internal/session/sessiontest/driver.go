// Package sessiontest drives a session as a client would, with no protocol between.
package sessiontest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/session"
)

// Driver is a session with its client. Its methods take the lock, and any error fails the test.
type Driver struct {
	*testing.T
	Session *session.Session
	client  *client
}

// New closes the session when the test ends.
func New(t *testing.T, debuggers session.DebuggerFactory) *Driver {
	c := &client{statuses: map[int]debugger.Status{}}
	c.changed = sync.NewCond(&c.lock)
	d := &Driver{T: t, Session: session.New(c, &c.lock, session.Options{Debuggers: debuggers}), client: c}
	t.Cleanup(d.Close)
	return d
}

// Do holds the lock for a function.
func (d *Driver) Do(do func()) {
	d.client.lock.Lock()
	defer d.client.lock.Unlock()
	do()
}

// Must fails the test on an error.
func (d *Driver) Must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// Launch takes launch keys, and leaves the program waiting for Start.
func (d *Driver) Launch(keys map[string]any) {
	arguments, err := json.Marshal(keys)
	d.Must(err)
	begin := d.Session.Launch
	if keys["processId"] != nil {
		begin = d.Session.Attach
	}
	d.Do(func() { d.Must(begin(arguments)) })
}

// Start lets the program run.
func (d *Driver) Start() { d.Do(d.Session.Configured) }

// Close returns once the session's goroutines have.
func (d *Driver) Close() {
	d.Do(func() { d.Must(d.Session.Close(false)) })
	d.Session.Wait()
}

// Break replaces a source's breakpoints or, if it is "", those on functions.
func (d *Driver) Break(source string, requests ...debugger.Request) (set []*debugger.Breakpoint) {
	for i := range requests {
		requests[i].Source = source
	}
	d.Do(func() { set = d.client.note(d.Session.Breakpoints().Set(source, requests)) })
	return set
}

// Watch replaces the data breakpoints.
func (d *Driver) Watch(requests ...debugger.Request) (set []*debugger.Breakpoint) {
	d.Do(func() { set = d.client.note(d.Session.Breakpoints().SetData(requests)) })
	return set
}

// Control holds the lock for a function that moves the program.
func (d *Driver) Control(do func(*session.Control)) {
	d.Helper()
	d.Do(func() {
		control, err := d.Session.Control()
		d.Must(err)
		do(control)
	})
}

// Query holds the lock for a function that looks at the current stop.
func (d *Driver) Query(do func(*session.Control, *debugger.Query)) {
	d.Helper()
	d.Control(func(control *session.Control) {
		stop, err := control.Stop()
		d.Must(err)
		do(control, stop.Query(d.Context()))
	})
}

// Resume does not wait.
func (d *Driver) Resume() {
	d.Helper()
	d.Query(func(control *session.Control, _ *debugger.Query) { control.Continue() })
}

// Pause does not wait.
func (d *Driver) Pause() {
	d.Control(func(control *session.Control) { d.Must(control.Pause()) })
}

// BeginStep steps the stopped thread, unless the step names another, and does not wait.
func (d *Driver) BeginStep(step debugger.Step) {
	d.Helper()
	d.Query(func(control *session.Control, q *debugger.Query) {
		if step.Thread == 0 {
			step.Thread = q.Stop.Thread
		}
		d.Must(control.Step(q, step))
	})
}

// Await waits for a stop that it has not given before, or for the program's end.
func (d *Driver) Await() (stop debugger.Event, stopped bool) {
	c := d.client
	d.Do(func() {
		for len(c.stops) == 0 && !c.terminated {
			c.changed.Wait()
		}
		if len(c.stops) > 0 {
			stop, stopped = c.stops[0], true
			c.stops = c.stops[1:]
		}
	})
	return stop, stopped
}

// Status is what the client has been told of a breakpoint.
func (d *Driver) Status(breakpoint *debugger.Breakpoint) (status debugger.Status) {
	d.Do(func() { status = d.client.statuses[breakpoint.ID] })
	return status
}

// News gives the stops, their ends and the program's, since the last call, as in "stopped step 1".
func (d *Driver) News() (news []string) {
	d.Do(func() { news, d.client.news = d.client.news, nil })
	return news
}

// Console gives the lines that have been written so far.
func (d *Driver) Console() []string {
	d.client.outputLock.Lock()
	defer d.client.outputLock.Unlock()
	return slices.Clone(d.client.output)
}

// client keeps what it is told.
type client struct {
	lock       sync.Mutex
	changed    *sync.Cond
	stops      []debugger.Event
	news       []string
	statuses   map[int]debugger.Status
	terminated bool

	outputLock sync.Mutex
	output     []string
}

func (c *client) note(outcomes []session.Outcome) (set []*debugger.Breakpoint) {
	for _, outcome := range outcomes {
		c.statuses[outcome.ID] = outcome.Status
		set = append(set, outcome.Breakpoint)
	}
	return set
}

func (c *client) Output(_, text string) {
	c.outputLock.Lock()
	defer c.outputLock.Unlock()
	c.output = append(c.output, strings.TrimSuffix(text, "\n"))
}

func (c *client) Started(session.Process) { c.terminated = false }

func (c *client) Stopped(stop debugger.Event) {
	c.stops = append(c.stops, stop)
	c.news = append(c.news, fmt.Sprint("stopped ", stop.Reason, " ", stop.Thread))
	c.changed.Broadcast()
}

func (c *client) Continued(int) { c.news = append(c.news, "continued") }

func (c *client) BreakpointChanged(breakpoint *debugger.Breakpoint, status debugger.Status) {
	c.statuses[breakpoint.ID] = status
}

func (c *client) ThreadChanged(int, bool) {}

func (c *client) Checked(check.Summary) { c.news = append(c.news, "checked") }

func (c *client) Exited(code int) { c.news = append(c.news, fmt.Sprint("exited ", code)) }

func (c *client) Terminated() {
	c.terminated = true
	c.changed.Broadcast()
}

func (c *client) Busy(string) func() { return func() {} }

func (c *client) Abilities() session.Abilities { return session.Abilities{} }

func (c *client) RunInTerminal(context.Context, []string, bool, func(error)) error {
	return errors.ErrUnsupported
}

func (c *client) StartSession(context.Context, map[string]any, func(error)) error {
	return errors.ErrUnsupported
}
