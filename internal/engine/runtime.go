package engine

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/engine/breakpoints"
	"github.com/dap-numba/dap-numba/internal/engine/target"
)

// What a runtime implements, so that it need import only this package. Package target describes each.
type (
	// Runtime is a source of debuggable code.
	Runtime = target.Runtime
	// Watcher is a Runtime that follows some of the program's calls, or changes its code.
	Watcher = target.Watcher
	// Rebuilder is a Runtime whose code runs optimised until it is looked at.
	Rebuilder = target.Rebuilder
	// Checker is a Runtime that can look for faults.
	Checker = target.Checker
	// Router is a Runtime whose code has an optimised copy, which runs unless its sites are wanted.
	Router = target.Router
	// Recorder is a Runtime that keeps its own record of some calls.
	Recorder = target.Recorder
	// Librarian is a Runtime that compiles libraries' code too.
	Librarian = target.Librarian
	// Interpreter is a Runtime with calls that have no machine frames.
	Interpreter = target.Interpreter
	// Successor is an Interpreter whose own debugger can go on with a step.
	Successor = target.Successor
	// Extender is a Runtime that can do more in a frame than read its variables.
	Extender = target.Extender

	// Code is a module as its runtime understands it.
	Code = target.Code
	// NoCode is Code with nothing to stop at or to show.
	NoCode = target.NoCode
	// Raiser is Code in a language with exceptions.
	Raiser = target.Raiser
	// Returner is Code that can show what a call returns.
	Returner = target.Returner
	// Guarder is Code that can test conditions at native speed.
	Guarder = target.Guarder
	// CountingGuarder is a Guarder that can count hits too.
	CountingGuarder = target.CountingGuarder
)

// What their methods take and give.
type (
	// Site is a place to stop.
	Site = target.Site
	// Frame is a call.
	Frame = target.Frame
	// Scope is a set of a Frame's variables.
	Scope = inspect.Scope
	// Interest is what the user is looking at.
	Interest = target.Interest
	// Wanted is where the program must be able to stop.
	Wanted = target.Wanted
	// Recording is what a Recorder has kept.
	Recording = target.Recording
	// InterpretedCall is a call that can be shown, but not stepped.
	InterpretedCall = target.InterpretedCall
	// Call is a Frame of a stopped thread.
	Call = target.Call
	// Extension is what an Extender makes of a Call.
	Extension = target.Extension
	// Guard is a compiled condition.
	Guard = target.Guard
	// Exception is one that is leaving a call, or is being caught.
	Exception = debugger.Exception
	// ExceptionFilters says which exceptions stop the program.
	ExceptionFilters = debugger.ExceptionFilters
)

// Found presents a finding as an exception.
func Found(finding check.Finding) Exception { return debugger.Found(finding) }

// IsStackOverflow reports whether a bad access lies between the stack pointer and an outer frame.
func IsStackOverflow(fault *backend.Fault, sp, outerFrame uint64) bool {
	return breakpoints.IsStackOverflow(fault, sp, outerFrame)
}
