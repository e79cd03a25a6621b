package breakpoints

import (
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/source"
)

// refusalOf says why a breakpoint can never bind, if that is plain without any code.
func refusalOf(plan *launch.Plan, request debugger.Request, realPath string) string {
	switch {
	case plan.CoreFile != "":
		return "A core file cannot run."
	case plan.NoDebug:
		return "The program runs without debugging (noDebug)."
	case request.Source == "":
		return ""
	case realPath == "":
		return fmt.Sprintf("The file %s does not exist.", plan.Paths.ToDebuggee(request.Source))
	}
	text, err := source.ReadText(realPath)
	if err != nil {
		return fmt.Sprintf("The file cannot be read: %v.", err)
	}
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	if request.Line < 1 || request.Line > lines {
		return fmt.Sprintf("There is no line %d: the file has %d.", request.Line, lines)
	}
	return ""
}

// explain says why a breakpoint has no code so far.
func explain(runtimes []target.Runtime, request debugger.Request, realPath string, ended bool) string {
	for _, librarian := range target.RuntimesThatAre[target.Librarian](runtimes) {
		if reason := librarian.ExplainFunction(request.Function); request.Source == "" && reason != "" {
			return reason
		}
	}
	switch {
	case request.Source == "" && ended:
		return fmt.Sprintf("No function named %s was compiled for debugging.", request.Function)
	case request.Source == "":
		return fmt.Sprintf("Pending until a function named %s is compiled or loaded.", request.Function)
	}
	for _, runtime := range runtimes {
		if reason := runtime.Explain(realPath, request.Line, ended); reason != "" {
			return reason
		}
	}
	return ""
}
