package session

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugpy"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl"
)

// Debuggers are one run's.
type Debuggers struct {
	Native debugger.Native
	// Interpreter is debugger.None unless the program has one that can be debugged.
	Interpreter debugger.Debugger
	// FollowChildren has each child process connect to a socket, and wait.
	FollowChildren func(socket string) error
	// ExpectProgram, if set, has the Python that a launcher starts for the program do the same.
	ExpectProgram func(socket string) error
}

// DebuggerFactory makes the process, and its debuggers.
type DebuggerFactory func(debugger.Host, *launch.Plan, backend.Launcher) (*Debuggers, error)

// NewDebuggers is the DebuggerFactory that gives the engine with every runtime, and debugpy.
func NewDebuggers(host debugger.Host, plan *launch.Plan, start backend.Launcher) (*Debuggers, error) {
	c := &native.Runtime{}
	python := numba.NewRuntime(c)
	// Each is offered a module in this order, and C's takes any that has debug information.
	runtimes := []engine.Runtime{opencl.NewRuntime(c), python, c}
	if plan.NoDebug {
		runtimes = nil
	}
	compiled, err := engine.Launch(host, plan, runtimes, start)
	if err != nil {
		return nil, err
	}
	python.Begin(compiled.PID())
	debuggers := &Debuggers{Native: compiled, Interpreter: debugger.None{}, FollowChildren: python.FollowChildren, ExpectProgram: python.ExpectProgram}
	if python.HasAgent() && plan.Interpreted {
		debuggers.Interpreter = debugpy.New(host, plan, agent{python, plan}, compiled)
	}
	return debuggers, nil
}
