package debugger

import "errors"

// None is the Debugger for a kind of code that a program does not have. It never stops.
type None struct{}

var _ Debugger = None{}

var errNoStop = errors.New("this debugger has no stop")

// SetBreakpoints implements Debugger.
func (None) SetBreakpoints(string, []*Breakpoint) {}

// Status implements Debugger.
func (None) Status(*Breakpoint) Status { return Status{} }

// Stack implements Debugger.
func (None) Stack(*Query, int) ([]Frame, error) { return nil, errNoStop }

// Step implements Debugger.
func (None) Step(Step) error { return errNoStop }

// Continue implements Debugger.
func (None) Continue() {}

// JoinStep implements Debugger.
func (None) JoinStep(_ int, ready func()) { ready() }

// CancelStep implements Debugger.
func (None) CancelStep() {}

// Close implements Debugger.
func (None) Close() error { return nil }
