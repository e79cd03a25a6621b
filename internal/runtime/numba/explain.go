package numba

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/source"
)

const interpreterOff = ` Interpreted code cannot be stopped while "interpreted" is false.`

// Explain implements engine.Runtime.
func (r *Runtime) Explain(file string, line int, ended bool) string {
	isProgram := r.plan.IsPython && file == r.plan.Paths.Real(r.plan.ProgramPath)
	if filepath.Ext(file) != ".py" && !isProgram {
		return ""
	}
	switch {
	case r.hasNewerRecords:
		return newerRecordsNotice
	case r.agent == nil && r.plan.IsAttach():
		return cmp.Or(r.foreignAgent, stockNotice)
	case r.agent == nil:
		return "The program is not a Python program."
	case r.stripped != "" && !isTopLevel(file, line):
		return r.stripped
	case r.unsupported != "":
		return r.unsupported
	case r.jitDisabled && !r.plan.Interpreted:
		return "NUMBA_DISABLE_JIT is set, so nothing is compiled." + interpreterOff
	}
	if reason := r.explainFunction(file, line); reason != "" {
		return reason
	}
	interpreted := ""
	if !r.plan.Interpreted {
		interpreted = interpreterOff
	}
	switch {
	case isTopLevel(file, line) && !r.plan.Interpreted:
		return "This line runs in the interpreter." + interpreted
	case isTopLevel(file, line) && !ended:
		return "Pending until debugpy starts."
	case !ended:
		return "Pending until Numba compiles the function." + interpreted
	case !r.agent.started:
		return r.plan.WhyNoAgent()
	case !r.hooked:
		return "The program did not import Numba." + interpreted
	}
	return "Numba compiled no function with this line while the breakpoint was set." + interpreted
}

// explainFunction covers a line whose function Numba has been asked to compile.
func (r *Runtime) explainFunction(file string, line int) string {
	holds := func(s pythonFunction) bool { return s.spans(line) && r.plan.Paths.Real(s.File) == file }
	for _, compiled := range r.records {
		if compiled != nil && slices.ContainsFunc(compiled.Scopes, func(s *scope) bool { return holds(s.pythonFunction) }) {
			return "So far there is no code for this line: Numba found it dead for these argument types, " +
				"or it is in an objmode block or an inner function that was not compiled."
		}
	}
	for _, report := range r.troubles {
		if holds(report.Source) {
			return report.Trouble
		}
	}
	return ""
}

// isTopLevel recognises a statement outside every function. It is only a hint: a continuation line
// may start anywhere.
func isTopLevel(file string, line int) bool {
	text, _ := source.ReadText(file) // if it cannot be read, there is no hint
	statement, _ := source.LineOf(text, line)
	return statement != "" && !strings.ContainsAny(statement[:1], " \t#@)") && !strings.HasPrefix(statement, "def ") && !strings.Contains(statement, "lambda")
}
