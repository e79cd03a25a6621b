package numba

import (
	"slices"
	"strings"
)

// debugpy is started only for a line that the interpreter may run. Two things settle that. The file
// shows which functions Numba's decorators replace, and the agent reports when the program takes the
// Python function back out of one: see agent/_dap_numba/originals.py.

// outline is what outline.py writes: an outer part comes before those within it.
type outline []part

type part struct {
	Kind        string // function, class or objmode
	Name        string
	First, Last int
	Replaced    bool
}

// replacedAt gives the outermost replaced definition that holds a line, unless an objmode block does too.
func (o outline) replacedAt(line int) (name string, found bool) {
	for _, p := range o {
		switch {
		case line < p.First || line > p.Last:
		case p.Kind == "objmode":
			return "", false
		case p.Replaced && !found:
			name, found = p.Name, true
		}
	}
	return name, found
}

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// FirstStatement moves a line number down over comments and blank lines.
func FirstStatement(text string, number int) int {
	for lines := strings.Split(text, "\n"); number < len(lines) && isBlank(lines[number-1]); {
		number++
	}
	return number
}

// IsCompiledOnly reports whether a line of a file belongs to a function that Numba's decorator replaces.
// If the program later reaches the Python function, the runtime starts debugpy of its own accord.
func (r *Runtime) IsCompiledOnly(text string, number int) bool {
	r.hearAgent()
	disabled := r.plan.Environment["NUMBA_DISABLE_JIT"]
	if r.jitDisabled || disabled != "" && disabled != "0" || !strings.Contains(text, "numba") {
		return false
	}
	name, replaced := r.outlineOf(text).replacedAt(FirstStatement(text, number))
	if !replaced || r.interpreted[name] {
		return false
	}
	r.presumedCompiled[name] = true
	return true
}

// DefinesInterpreted reports whether a file has a function of some name that the interpreter runs.
func (r *Runtime) DefinesInterpreted(text, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	parts := r.outlineOf(text)
	return parts == nil || slices.ContainsFunc(parts, func(p part) bool {
		return p.Kind == "function" && p.Name == name && !r.IsCompiledOnly(text, p.First)
	})
}

// noteInterpreted takes the agent's word that the interpreter may run a replaced function, or with "" any.
func (r *Runtime) noteInterpreted(name string, agentWaits bool) {
	r.interpreted[name] = true
	wasPresumed := r.presumedCompiled[name] || name == "" && len(r.presumedCompiled) > 0
	if wasPresumed && agentWaits && r.agent.inviteDebugpy != nil {
		if err := r.agent.leaveErrand(awaitBreakpoints); err != nil {
			r.notices = append(r.notices, "Breakpoints may be missed where Python calls a function that Numba compiles: "+err.Error())
		}
	}
}
