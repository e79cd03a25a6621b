package session

import (
	"path/filepath"
	"strings"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugpy"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl"
	"github.com/dap-numba/dap-numba/internal/source"
)

// agent gives debugpy what it needs of the runtimes: Numba's agent, and which lines are left to the interpreter.
type agent struct {
	*numba.Runtime
	plan *launch.Plan
}

var _ debugpy.Agent = agent{}

func (a agent) Line(b *debugger.Breakpoint) (line int, needed bool) {
	if b.Source == "" {
		return 1, a.definesInterpreted(b.Function)
	}
	path := a.plan.Paths.Real(a.plan.Paths.ToDebuggee(b.Source))
	isProgram := a.plan.IsPython && path == a.plan.Paths.Real(a.plan.ProgramPath)
	if filepath.Ext(path) != ".py" && !isProgram || opencl.InKernelLiteral(path, b.Line) { // debugpy would move up out of a string
		return 0, false
	}
	text, _ := source.ReadText(path) // the engine says why not
	line = numba.FirstStatement(text, b.Line)
	needed = !a.IsCompiledOnly(text, b.Line)
	statement, _ := source.LineOf(text, line)
	statement = strings.TrimSpace(statement)
	isDefinition := strings.HasPrefix(statement, "def ") || strings.HasPrefix(statement, "@")
	if isDefinition && !needed { // debugpy would stop where the compiled function is defined
		return 0, false
	}
	return line, needed
}

// definesInterpreted looks only in the program's own file.
func (a agent) definesInterpreted(function string) bool {
	if !a.plan.IsPython {
		return false
	}
	text, _ := source.ReadText(a.plan.ProgramPath) // a module has none
	return a.DefinesInterpreted(text, debugpy.BareName(function))
}
