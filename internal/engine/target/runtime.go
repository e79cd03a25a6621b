package target

import (
	"iter"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Runtime is a source of debuggable code, such as a JIT compiler.
//
// Source files are given to a runtime by their real paths (source.Paths.Real).
type Runtime interface {
	// Prepare adjusts the launch. It is called first.
	Prepare(plan *launch.Plan) error
	// Expect names the files that have breakpoints: before the program starts, and each time that they change.
	Expect(files []string) error
	// Load gives the code of a new module, or nil to leave it to the next runtime.
	Load(module *symbols.Module) Code
	// Explain says why a line has no code so far, or gives "" for a file that is not the runtime's.
	// If the program has ended, the line never will have any.
	Explain(file string, line int, ended bool) string
	// Notices gives what the user should be told, since the last call.
	Notices() []string
}

// Code is a module as its runtime understands it. Only Frames may read the process.
type Code interface {
	// Line finds where to stop for a line, which it may move down to one that has code.
	Line(file string, line int) []Site
	// Function finds where the functions with a name begin.
	Function(name string) []Site
	// Entries gives the addresses at which a step can enter the user's functions.
	Entries() []uint64
	// Steps gives the addresses at which a step can end in the function around an address.
	Steps(addr uint64) []uint64
	// Frames gives the calls that a machine frame stands for, innermost first; none if it is unknown.
	Frames(machine *symbols.Frame, mem types.Memory) []Frame
}

// NoCode has nothing to stop at or to show. It keeps a module from later runtimes, or is embedded.
type NoCode struct{}

// Line implements Code.
func (NoCode) Line(string, int) []Site { return nil }

// Function implements Code.
func (NoCode) Function(string) []Site { return nil }

// Entries implements Code.
func (NoCode) Entries() []uint64 { return nil }

// Steps implements Code.
func (NoCode) Steps(uint64) []uint64 { return nil }

// Frames implements Code.
func (NoCode) Frames(*symbols.Frame, types.Memory) []Frame { return nil }

// Watcher is a Runtime that follows some of the program's calls, or changes its code.
type Watcher interface {
	// Watch comes before the Loads of each executable image. The process may be used during Load and Observe.
	Watch(backend.Process)
	// Watched gives the addresses that need traps. It may grow in Load, and when Observe says so.
	Watched() iter.Seq[uint64]
	// Observe sees every hit. It does long work through the task. If that is cancelled, the process is gone.
	Observe(backend.Hit, types.Task) (grown bool)
}

// Rebuilder is a Runtime whose code runs optimised until it is looked at.
type Rebuilder interface {
	// Look comes while the process is stopped, whenever what is looked at may have changed.
	Look(Interest)
}

// Interest is what the user is looking at.
type Interest struct {
	// Lines and Functions have breakpoints.
	Lines     []Site
	Functions []string
	// Running is the code that is running now, and All is any.
	Running, All bool
	// Checks are those that are on.
	Checks check.Set
}

// Checker is a Runtime that can look for faults. Its Code is a Raiser, whose Exception there has a Finding.
type Checker interface {
	// Summary comes once the process has gone, so counts must be kept where they outlast it.
	Summary() check.Summary
}

// Router is a Runtime whose code has an optimised copy, which passes no sites, and runs unless they are wanted.
type Router interface {
	// Route comes while the process is stopped, whenever the traps or the code have changed.
	Route(process backend.Process, codes iter.Seq[Code], wanted Wanted) error
}

// Wanted is where the program must be able to stop.
type Wanted struct {
	// Breakpoints are those of the Traps that the user has placed.
	Traps, Breakpoints map[uint64]bool
	// Everywhere means at any instruction, as for a data breakpoint.
	Everywhere bool
}

// Recorder is a Runtime that keeps its own record of some calls, since the machine's frames do not show them.
type Recorder interface {
	// Recording gives a thread's innermost calls, if it is in such code. mem is the same until the process moves.
	Recording(thread int, mem types.Memory) (Recording, bool)
	// Investigate is for a thread in optimised code that is to be shown, at a fault or else a pause. It may take
	// long to improve the Recording, which lasts until the process moves. It gives a sentence that says what is shown.
	Investigate(thread int, fault *backend.Fault, mem types.Memory) string
}

// Recording stands for the machine's frames, up to one that keeps a frame pointer.
type Recording struct {
	// Frames are innermost first. Those in optimised code have no Machine. The others' are stand-ins.
	Frames       []Frame
	FramePointer uint64
	IsOptimised  bool
	// Variables is the memory that the calls' own variables lie in.
	Variables symbols.Range
}

// Raiser is Code in a language with exceptions.
type Raiser interface {
	// Raises gives the addresses to stop at. There, the innermost frame has an Exception.
	Raises(debugger.ExceptionFilters) []uint64
}

// Returner is Code that can show what a call returns.
type Returner interface {
	// Returns gives the addresses, in the function around another, at which the innermost frame has
	// a Result, or at which an inlined call has just returned.
	Returns(addr uint64) []uint64
}

// Guarder is Code that can test conditions at native speed, so that a false one costs no trap.
type Guarder interface {
	// Guard gives a filter for a Site's address. It must go on to that address, where the conditions are
	// evaluated as ever, unless every one of them is certainly false.
	Guard(site uint64, conditions []string) (Guard, bool)
}

// CountingGuarder is a Guarder that can count hits too.
type CountingGuarder interface {
	// CountingGuard is Guard for one condition, or "". Where that is certainly true, the filter takes 1 from the
	// word at counter, atomically, and goes on to the site only if the result is negative.
	CountingGuard(site uint64, condition string, counter uint64) (Guard, bool)
}

// Guard is machine code that a jump leads to, just before a site.
type Guard struct {
	// From is the address of a NOP as long as a jump, which every path to the site passes.
	From uint64
	// Code is given its own address, which is within a short jump of the site. Its length must not
	// depend on that. It must not loop.
	Code func(at uint64) []byte
}

// Interpreter is a Runtime whose programs also make calls that have no machine frames of their own.
type Interpreter interface {
	// Calls gives a thread's interpreted calls, innermost first.
	Calls(thread int, mem types.Memory) []InterpretedCall
}

// Successor is an Interpreter with a debugger of its own, which can go on with a step.
type Successor interface {
	// Reentry gives a function that stops the thread in that debugger. It is called just after a call
	// has returned to the interpreter, and must keep the result. It is nil if there is no such debugger.
	Reentry() []byte
	// PrepareReentry comes before each such call.
	PrepareReentry() error
}

// InterpretedCall is a call that can be shown, but not stepped.
type InterpretedCall struct {
	Frame
	// StackAddr lies in the machine frame that interprets the call.
	StackAddr uint64
	// Loop, if set, stands in for StackAddr. It names the function that interprets one call in each of its
	// machine frames, of which Level counts those further in.
	Loop  string
	Level int
}

// Site is a place to stop.
type Site struct {
	Addr uint64
	File string
	Line int
}
