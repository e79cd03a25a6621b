package session

import (
	"context"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

// Client is whoever drives a session. It is called with the lock held, except for Output.
type Client interface {
	// Output is the program's, in the category "stdout" or "stderr", or the debugger's, in "console".
	Output(category, text string)

	Started(Process)
	Stopped(debugger.Event)
	// Continued ends a stop that the client did not ask to end.
	Continued(thread int)
	BreakpointChanged(*debugger.Breakpoint, debugger.Status)
	ThreadChanged(id int, started bool)
	// Checked comes before Exited, if any check has been on.
	Checked(check.Summary)
	Exited(code int)
	// Terminated is the last call of a run.
	Terminated()

	// Busy shows that something slow has begun.
	Busy(title string) (end func())

	// Abilities says which of the two requests below it takes.
	Abilities() Abilities
	// RunInTerminal asks for a command to be run. StartSession asks for a session that attaches with a
	// configuration. Neither waits: refused is called if the client says no, until the context ends.
	RunInTerminal(ctx context.Context, command []string, external bool, refused func(error)) error
	StartSession(ctx context.Context, configuration map[string]any, refused func(error)) error
}

// Abilities are what not every Client has.
type Abilities struct{ HasTerminals, StartsSessions bool }

// Process is a program that has been launched, or attached to.
type Process struct {
	Name             string
	PID              int
	IsAttach, IsCore bool
}
