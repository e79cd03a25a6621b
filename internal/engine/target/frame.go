package target

import (
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Frame is a call, as its runtime describes it.
type Frame struct {
	Name string
	// File is empty in compiled code that is not the user's. Steps do not end there.
	File string
	Line int

	// Scopes is nil for a frame with no variables. The first scope is Locals.
	Scopes   func() []inspect.Scope
	Language expr.Language

	// LineEvents means that each of the code's Steps is a new visit to its line. Otherwise a step
	// goes on until the line changes.
	LineEvents bool
	// Task, if set, names one of the activities that share a machine frame, one after another. A step stays
	// with its own, and the others pass their breakpoints meanwhile, unless it is on the task's Last line.
	Task string
	Last bool
	// Finished means that the task has nothing left to do. A step that comes here is over, and does not stop.
	Finished bool

	// Resumes is set in a Router's optimised copy. It gives the sites at which the call can go on in the other.
	Resumes func() []uint64
	// Call is an address in the machine frame where a compiled call began. It is the same in both copies, and
	// for the calls that its source inlines. The engine fills in a 0.
	Call uint64

	// Library marks a frame that belongs in a traceback, but is not the user's.
	Library bool

	// Origin is what the runtime has noted of the call, for when it is an Extender.
	Origin any

	// These are nil except at the addresses that Raiser and Returner give. The value that Result
	// reads outlasts the call.
	Exception func() debugger.Exception
	Result    func(types.Memory) types.Value

	// The engine fills these in.
	Machine *symbols.Frame
	// PC is the address of the next instruction, or 0.
	PC uint64
	// Depth is how many calls of the same machine frame are outside this one.
	Depth int
}

// Variables gives all that an expression in the frame can name.
func (f Frame) Variables() []types.Field { return inspect.Visible(f.Scopes()) }
