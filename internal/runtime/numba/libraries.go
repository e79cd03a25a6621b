package numba

import (
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/engine"
)

// A library's function is compiled as in a plain run until it has a breakpoint. If it has been compiled by
// then, the agent compiles it again: see agent/_dap_numba/libraries.py.

var _ engine.Librarian = (*Runtime)(nil)

// lookInLibraries signals the agent if there is a new check, or a new breakpoint that may be in one. Its settings name that already.
func (r *Runtime) lookInLibraries(interest engine.Interest) {
	a := r.agent
	wanted := slices.Concat(interest.Functions, slices.DeleteFunc(slices.Clone(a.settings.BreakpointFiles), isOwnFile), (interest.Checks & needRebuild).Names())
	isNew := slices.ContainsFunc(wanted, func(one string) bool { return !slices.Contains(a.wanted, one) })
	a.wanted = wanted
	if isNew && r.hooked {
		_ = syscall.Tgkill(a.pid, a.pid, syscall.SIGURG) // it fails if the program has ended
	}
}

// isOwnFile recognises one that is built for debugging in any case, as usercode.py does.
func isOwnFile(path string) bool {
	return !isInstalled(path) && !strings.Contains(path, "/site-packages/") && !strings.Contains(path, "/dist-packages/")
}

// ExplainFunction implements engine.Librarian.
func (r *Runtime) ExplainFunction(name string) string {
	for _, report := range r.troubles {
		if report.Source.isNamed(name) {
			return report.Trouble
		}
	}
	return ""
}

// isNamed takes a name with any of its qualifiers: step, Particle.step, sim.Particle.step.
func (s pythonFunction) isNamed(name string) bool {
	path := strings.TrimSuffix(strings.TrimSuffix(s.File, ".py"), "/__init__")
	full := strings.ReplaceAll(path, "/", ".") + "." + s.Name
	return strings.HasSuffix(full, "."+name) || strings.HasSuffix(strings.ReplaceAll(full, ".<locals>", ""), "."+name)
}

var (
	// Numba tags a function's symbol with its version and its flags.
	pythonSymbol = regexp.MustCompile(`^([^\[]+)\[abi:v\d+\]`)
	// These are Numba's own functions, and its wrappers.
	machinery = regexp.MustCompile(`^(numba|cpython|cfunc|_3cdynamic_3e)::|__numba_|__gufunc__|__ufunc__`)
	// Its mangling spells out the brackets.
	pythonPunctuation = strings.NewReplacer("::_3clocals_3e", ".<locals>", "_3clambda_3e", "<lambda>", "::", ".")
)

// LibraryFunction implements engine.Librarian.
func (r *Runtime) LibraryFunction(symbol string) (string, bool) {
	parts := pythonSymbol.FindStringSubmatch(symbol)
	if parts == nil || r.agent == nil && len(r.records) == 0 || machinery.MatchString(parts[1]) {
		return "", false
	}
	return pythonPunctuation.Replace(parts[1]), true
}
