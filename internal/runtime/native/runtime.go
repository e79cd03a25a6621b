// Package native debugs C and C++ from their DWARF. Package opencl builds on it.
package native

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Runtime takes every executable and library with debug information, so it must come last.
type Runtime struct {
	plan     *launch.Plan
	expected []string
}

var _ engine.Runtime = (*Runtime)(nil)

// Prepare implements engine.Runtime.
func (r *Runtime) Prepare(plan *launch.Plan) error {
	r.plan = plan
	return nil
}

// Expect implements engine.Runtime.
func (r *Runtime) Expect(files []string) error {
	r.expected = files
	return nil
}

// Load implements engine.Runtime.
func (r *Runtime) Load(module *symbols.Module) engine.Code {
	if module.Path == "" || !module.HasDebug() {
		return nil
	}
	return r.Open(module)
}

// Open reads a module as C, whichever runtime takes it.
func (r *Runtime) Open(module *symbols.Module) *Code {
	isProgram := module.Path == r.plan.Paths.Real(r.plan.ProgramPath)
	return newCode(r, module, r.plan.JustMyCode && !isProgram && isInstalled(module.Path))
}

// Explain implements engine.Runtime.
func (r *Runtime) Explain(_ string, _ int, ended bool) string {
	if ended {
		return "The program loaded no code for this line. Is the file compiled with -g, and is the line inside a function?"
	}
	return "Pending until code for this line is loaded. The file must be compiled with -g."
}

// Notices implements engine.Runtime.
func (r *Runtime) Notices() []string { return nil }

// isUserSource reports whether a file is here to be shown, and is one that the user wants to see.
func (r *Runtime) isUserSource(file string) bool {
	path := r.plan.Paths.Real(file)
	return path != "" && (!r.plan.JustMyCode || !isSystem(path) || slices.Contains(r.expected, path))
}

var systemRoots = []string{"/lib/", "/lib64/", "/usr/bin/", "/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/share/"}

func isSystem(path string) bool {
	return slices.ContainsFunc(systemRoots, func(root string) bool { return strings.HasPrefix(path, root) })
}

// isInstalled recognises the modules of the system, of Python and of its packages. Some have tens of
// megabytes of debug information, which only a breakpoint justifies reading.
func isInstalled(path string) bool {
	name := filepath.Base(path)
	if isSystem(path) || strings.HasPrefix(name, "python3") || strings.HasPrefix(name, "libpython3") || strings.Contains(path, "/lib/python3") {
		return true
	}
	_, err := os.Stat(filepath.Join(filepath.Dir(path), "..", "conda-meta"))
	return err == nil
}
