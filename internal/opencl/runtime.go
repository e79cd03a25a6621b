// Package opencl debugs kernels that PoCL runs on the CPU.
//
// PoCL compiles a kernel to a library for each work-group size, from a temporary copy of its source,
// and runs a group's work-items in loops. This package maps that copy back to the user's file, and
// picks the current work-item's values out of those loops.
package opencl

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// supportedLibrary is PoCL 3.1. Later versions keep stale values where their debug information points.
const supportedLibrary = "libpocl.so.2.10."

// Runtime implements engine.Runtime.
type Runtime struct {
	native   *native.Runtime
	plan     *launch.Plan
	cacheDir string
	sources  sourceFinder

	library string // PoCL's file name, once it is loaded
	kernels int
	notices []string
}

// NewRuntime reads kernels through the runtime for C.
func NewRuntime(c *native.Runtime) *Runtime { return &Runtime{native: c} }

// Prepare implements engine.Runtime.
func (r *Runtime) Prepare(plan *launch.Plan) error {
	// A cached kernel would name the source file of an earlier run.
	cacheDir := filepath.Join(plan.TempDir, "pocl")
	if err := os.Mkdir(cacheDir, 0o700); err != nil {
		return err
	}
	r.plan, r.cacheDir, r.sources = plan, plan.Paths.Real(cacheDir), sourceFinder{plan: plan}
	environment := plan.Environment
	environment["POCL_CACHE_DIR"] = r.cacheDir
	environment["POCL_EXTRA_BUILD_FLAGS"] = strings.TrimSpace(environment["POCL_EXTRA_BUILD_FLAGS"] + " -g -cl-opt-disable")
	environment["POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES"] = "1"
	environment["POCL_WORK_GROUP_METHOD"] = "loops" // under "repl", only the first work-item stops
	environment["PYOPENCL_NO_CACHE"] = "1"          // its cache skips the build from source
	delete(environment, "POCL_WORK_GROUP_SPECIALIZATION")
	delete(environment, "POCL_KERNEL_CACHE")
	if plan.Parallel == launch.Serial {
		environment["POCL_MAX_PTHREAD_COUNT"], environment["POCL_CPU_MAX_CU_COUNT"] = "1", "1"
	}
	return nil
}

// Expect implements engine.Runtime.
func (r *Runtime) Expect(files []string) error {
	r.sources.expected = files
	return nil
}

// Claim implements engine.Runtime.
func (r *Runtime) Claim(module *symbols.Module) engine.Code {
	if name := filepath.Base(module.Path); strings.HasPrefix(name, "libpocl.so") {
		r.library = name
	}
	if !strings.HasPrefix(module.Path, r.cacheDir+"/") || module.Debug() == nil {
		return nil
	}
	if r.kernels++; r.kernels == 1 && !r.supported() {
		r.notices = append(r.notices, fmt.Sprintf("Kernel variables need PoCL 3.1. With this version (%s), "+
			"breakpoints stop but the variables are unavailable.", r.library))
	}
	return newKernel(r, module)
}

func (r *Runtime) supported() bool { return strings.HasPrefix(r.library, supportedLibrary) }

// Explain implements engine.Runtime.
func (r *Runtime) Explain(file string, _ int, ended bool) string {
	switch {
	case filepath.Ext(file) != ".cl":
		return ""
	case !ended:
		return "Pending until a kernel that uses this line is first launched."
	case r.library == "":
		return "The program did not load PoCL. Only kernels on PoCL's CPU device can be stopped."
	case r.kernels == 0:
		return "The program launched no kernel on PoCL's CPU device."
	}
	return "No kernel that was launched has code for this line, or the program changed the file's text before building it."
}

// Notices implements engine.Runtime.
func (r *Runtime) Notices() []string {
	notices := r.notices
	r.notices = nil
	return notices
}
