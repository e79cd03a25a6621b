package session

import (
	"context"
	"errors"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// Control joins a run's two debuggers, so that the client sees one program with one stop at a time.
//
// While the interpreter's debugger has the program stopped, the native one has it running. While the
// native one has it stopped, the other is frozen too. So a native stop always wins: one of the
// interpreter's is withdrawn if it is being shown, and otherwise waits.
type Control struct {
	client      Client
	stops       *debugger.Stops
	streams     *streams
	native      debugger.Native
	interpreter debugger.Debugger

	// stop is the client's, and owner is the debugger that has it. Both are nil while the program runs.
	stop  *debugger.Stop
	owner debugger.Debugger
	// waiting is a stop of the interpreter's that has yet to be shown.
	waiting *debugger.Event
	// stepping means that the user has stepped. Otherwise a step that ends is one that a stop overtook.
	stepping    bool
	terminating bool
}

func newControl(s *shared, debuggers *Debuggers, streams *streams) *Control {
	return &Control{client: s.client, stops: s.stops, streams: streams, native: debuggers.Native, interpreter: debuggers.Interpreter}
}

func (c *Control) state() debugger.State { return c.native.State() }

func (c *Control) threads() []debugger.Thread { return c.native.Threads() }

// Stop gives the current one.
func (c *Control) Stop() (*debugger.Stop, error) {
	if c.stop == nil {
		return nil, errors.New("the program is running: pause it first")
	}
	return c.stop, nil
}

// Pause asks for a stop, unless there is one.
func (c *Control) Pause() error {
	if c.stop != nil {
		return nil
	}
	return c.native.Pause()
}

// Continue ends the current stop, which there must be.
func (c *Control) Continue() {
	owner := c.closeStop()
	if owner == c.interpreter {
		c.waiting = nil // it lets every thread go, even one that has reported a stop since
	}
	owner.Continue()
}

// Step ends the current stop with a step. If that may cross into the other debugger's code, both take it, and
// the first to stop ends it. It may release the lock.
func (c *Control) Step(q *debugger.Query, step debugger.Step) error {
	if c.owner == c.interpreter {
		return c.stepInterpreted(q, step)
	}
	c.stop.CancelScans() // preparing it may move a thread
	if err := c.native.Step(step); err != nil {
		return err
	}
	c.closeStop()
	c.stepping = true
	if c.native.StepAwaitsEntry() {
		c.interpreter.JoinStep(step.Thread, c.native.Continue)
	} else {
		c.native.Continue()
	}
	return nil
}

func (c *Control) stepInterpreted(q *debugger.Query, step debugger.Step) error {
	// The interpreter's debugger knows a thread by its id only once it has listed it.
	if _, err := c.stop.Stack(q, step.Thread); err != nil {
		return err
	}
	if err := c.interpreter.Step(step); err != nil {
		return err
	}
	c.forgetStops()
	c.stepping = true
	if step.Kind == debugger.StepIn {
		c.shareStepIn(step)
	} else {
		c.interpreter.Continue()
	}
	return nil
}

// closeStop gives the debugger that had it.
func (c *Control) closeStop() debugger.Debugger {
	owner := c.owner
	if c.stop != nil {
		c.stop.Close()
	}
	c.stop, c.owner = nil, nil
	return owner
}

func (c *Control) forgetStops() {
	c.closeStop()
	c.waiting = nil
}

func (c *Control) isTerminating() bool { return c.terminating }

func (c *Control) terminate() {
	c.terminating = true
	c.forgetStops()
	_ = c.interpreter.Close() // the program is to end in any case
	c.native.Terminate()
}

func (c *Control) noteStop(from debugger.Debugger, event debugger.Event) {
	if from == c.interpreter {
		c.waiting = &event
		c.showWaiting()
		return
	}
	c.withdrawInterpreted()
	c.show(from, event)
}

func (c *Control) noteResumed(from debugger.Debugger) {
	if from == c.interpreter { // it has gone
		c.withdrawInterpreted()
		c.waiting = nil
		return
	}
	c.showWaiting()
}

// showWaiting does so once the native debugger is neither stopped nor in a step that it can finish.
func (c *Control) showWaiting() {
	if c.waiting == nil || c.stop != nil || c.native.State() != debugger.Running {
		return
	}
	event := *c.waiting
	isOvertaken := event.Reason == debugger.ReasonStep && !c.stepping
	if !isOvertaken && c.native.IsSteppingOtherThan(event.Thread) {
		return
	}
	c.waiting = nil
	if returned := c.native.TakeHandedOver(event.Thread); event.Reason == debugger.ReasonStep {
		event.Returned = returned
	}
	if isOvertaken {
		c.interpreter.Continue()
		return
	}
	c.native.CancelStep()
	c.native.Threads() // announces any new one
	c.show(c.interpreter, event)
}

// withdrawInterpreted is for when something else ends the stop that the client is showing.
func (c *Control) withdrawInterpreted() {
	if c.owner != c.interpreter {
		return
	}
	thread := c.stop.Thread
	c.Continue()
	c.client.Continued(thread)
}

func (c *Control) show(owner debugger.Debugger, event debugger.Event) {
	c.interpreter.CancelStep()
	c.streams.flush()
	c.stop, c.owner = c.stops.Open(context.Background(), owner, event), owner
	c.stepping = false
	if event.Description != "" {
		c.client.Output("console", event.Description+".\n")
	}
	c.client.Stopped(event)
}
