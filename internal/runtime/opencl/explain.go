package opencl

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
)

// history is what the program has done while there were breakpoints or checks.
type history struct {
	usedCPU, usedOtherDevice, usedBinary bool
	// hasCode means that a kernel ran on a runtime that we can see into.
	hasCode  bool
	failures []failure
	// checked are the builds that it was given, and unchecked says why any kernel got none.
	checked   []*debugBuild
	unchecked []string
}

type failure struct {
	kernel layer.Kernel
	why    error
}

var errFromBinary = errors.New("it was built from a binary, which has no source. If the program keeps a cache of kernels, delete that")

// Explain implements engine.Runtime.
func (r *Runtime) Explain(file string, line int, ended bool) string {
	for _, failed := range r.history.failures {
		if slices.ContainsFunc(failed.kernel.Program.Sources(), func(text string) bool { return r.mayHaveLine(text, engine.Site{File: file, Line: line}) }) {
			return fmt.Sprintf("The kernel %s cannot be stopped: %v.", failed.kernel.Name, failed.why)
		}
	}
	switch {
	case filepath.Ext(file) != ".cl" && !InKernelLiteral(file, line):
		return ""
	case !ended:
		return "Pending until a kernel that uses this line is first launched on the CPU."
	case r.layer == nil && r.plan.IsAttach():
		return "Kernels can be stopped only in a program that was started by `dap-numba exec`, of this version."
	case r.layer == nil && (r.pocl != "" || r.isIntel):
		return "The program's OpenCL loader did not load the debugger's layer. That needs ocl-icd 2.3 or later, or the Khronos loader."
	case r.history.usedBinary:
		return fmt.Sprintf("No kernel that was built from source has code for this line. One that ran cannot be stopped: %v.", errFromBinary)
	case r.history.hasCode:
		return "No kernel that ran on the CPU has code for this line."
	case r.history.usedCPU:
		return "The kernels ran on a runtime that cannot be stopped. PoCL 3.1 to 7.1 and Intel's CPU runtime can."
	case r.history.usedOtherDevice:
		return "The kernels ran on a device that cannot be stopped, such as a GPU. Install PoCL and select its CPU device: " +
			"set OCL_ICD_VENDORS to its pocl.icd, or for pyopencl's create_some_context, PYOPENCL_CTX=portable."
	}
	return "The program launched no kernel."
}
