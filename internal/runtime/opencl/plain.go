package opencl

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

var kernelLibrary = regexp.MustCompile(`/([^/]+)/\d+-\d+-\d+[^/]*/([^/]+)\.so$`)

// isPoCLKernel recognises <kernel>/<x>-<y>-<z>…/<kernel>.so, in any cache.
func isPoCLKernel(path string) bool {
	parts := kernelLibrary.FindStringSubmatch(path)
	return parts != nil && parts[1] == parts[2]
}

var errNotOurs = errors.New("the kernel was not built for this debugger; start the program with `run` or `exec` of this version of dap-numba")

// plainKernel reads a library of PoCL's that the program has built with -g. Where there is no layer, its lines
// can be stopped at. Its variables are never shown: the debug information has them wrong.
func (r *Runtime) plainKernel(module *symbols.Module) engine.Code {
	switch {
	case !module.HasDebug() || module.Debug() == nil:
		return nil
	case r.layer != nil:
		return engine.NoCode{} // or it would be taken for ordinary C
	}
	copied := ""
	for _, file := range filesOf(module) {
		if strings.HasPrefix(filepath.Base(file), "tempfile") {
			copied = r.plan.Paths.Real(file)
		}
	}
	r.history.hasCode = true
	r.noticef("Breakpoints in kernels stop, but their variables are unavailable: %v.", errNotOurs)
	return &dwarfKernel{
		Code: r.native.Open(module), source: r.sources.program(copied, filesOf(module)),
		isWrapper: func(name string, _ uint64) bool { return strings.HasPrefix(name, "_pocl_kernel_") },
		locate:    func(*symbols.Frame, types.Memory) execution { return execution{adjust: withoutValues} },
	}
}

func withoutValues(_ symbols.Call, locals []native.Local) ([]native.Local, []engine.Scope) {
	if len(locals) == 0 { // PoCL has dropped them, which must not look like having none
		locals = []native.Local{{Variable: symbols.Variable{Name: "(variables)"}, Type: types.Opaque{}}}
	}
	for i := range locals {
		locals[i].Err = errNotOurs
	}
	return locals, nil
}
