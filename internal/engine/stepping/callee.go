package stepping

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
)

// callee is the one call that a step enters. For the rest, it is a step over.
type callee struct {
	target *target.Target
	call   debugger.Call
	thread int
	// task and depth are the caller's.
	task  string
	depth int
}

func newCallee(t *target.Target, thread int, call debugger.Call) *callee {
	c := &callee{target: t, call: call, thread: thread}
	c.task, c.depth = c.position()
	return c
}

// position counts the thread's calls of the user's functions, and gives the innermost's task.
func (c *callee) position() (task string, depth int) {
	for frame := range c.target.Frames(c.thread) {
		if frame.File == "" {
			continue
		}
		if depth == 0 {
			task = frame.Task
		}
		depth++
	}
	return task, depth
}

func (c *callee) traps() []uint64 {
	if c == nil {
		return nil
	}
	return c.target.Beginnings(c.call.Name)
}

// isEntered passes over a call that another function makes, such as one in an argument.
func (c *callee) isEntered(hit backend.Hit) bool {
	if c == nil || hit.Thread != c.thread || !slices.Contains(c.traps(), hit.Addr) {
		return false
	}
	if task, depth := c.position(); depth != c.depth+1 || task != c.task {
		return false
	}
	c.call.Earlier--
	return c.call.Earlier < 0
}

// BeginInto prepares a step that enters one of the line's calls. If that is not made, it ends on the next line.
func (s *Stepper) BeginInto(thread int, call debugger.Call) error {
	if err := s.Begin(thread, debugger.StepOver); err != nil {
		return err
	}
	s.callee = newCallee(s.target, thread, call)
	return nil
}

// AwaitCall is AwaitEntry for one call, which the interpreter is about to make.
func (s *Stepper) AwaitCall(thread int, call debugger.Call) {
	s.set(addressStep(s.target, thread, 0, 0), debugger.ReasonStep) // which ends nowhere
	s.callee = &callee{target: s.target, call: call, thread: thread}
}
