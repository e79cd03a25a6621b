// Package opencl debugs kernels that run on the CPU, under PoCL or Intel's runtime.
//
// Both compile a copy of the source, which this package maps back to the user's files, and run a
// group's work-items in loops, from which it picks the current one's values. It follows the host's
// calls to learn the lengths of buffers.
package opencl

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// The libraries of the versions whose kernels' layout is known.
const (
	pocl31 = "libpocl.so.2.10."
	pocl71 = "libpocl.so.2.15."
	llvm19 = "libLLVM.so.19."
)

// Runtime implements engine.Runtime and engine.Watcher.
type Runtime struct {
	native   *native.Runtime
	plan     *launch.Plan
	cacheDir string
	sources  sourceFinder
	notices  []string
	told     int // how many of the notices

	process backend.Process
	host    *host
	pocl    string // its library's file name, once that is loaded
	llvm    *symbols.Module
	patched bool
	isIntel bool
	kernels int
	// catchingUp holds while the modules that were loaded before we had control are claimed.
	catchingUp    bool
	poclCameFirst bool
}

// NewRuntime reads kernels through the runtime for C.
func NewRuntime(c *native.Runtime) *Runtime { return &Runtime{native: c} }

// Prepare implements engine.Runtime.
func (r *Runtime) Prepare(plan *launch.Plan) error {
	// A cached kernel would name the source file of an earlier run.
	cacheDir := filepath.Join(plan.TempDir, "pocl")
	if err := os.Mkdir(cacheDir, 0o700); err != nil && !plan.Adopted {
		return err
	}
	r.plan, r.cacheDir, r.sources, r.host = plan, plan.Paths.Real(cacheDir), sourceFinder{plan: plan}, newHost(nil, nil)
	environment := plan.Environment
	for _, options := range []string{"POCL_EXTRA_BUILD_FLAGS", "OPENCL_PROGRAM_COMPILE_OPTIONS"} {
		environment[options] = strings.TrimSpace(environment[options] + " -g -cl-opt-disable")
	}
	environment["POCL_CACHE_DIR"] = r.cacheDir
	environment["POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES"] = "1"
	environment["POCL_WORK_GROUP_METHOD"] = "loops" // under "repl", only the first work-item stops
	environment["POCL_PREGION_VALUE_REMAT"] = "0"   // or variables are computed afresh, not stored
	environment["POCL_CPU_JIT"] = "0"               // kernels must be libraries
	environment["PYOPENCL_NO_CACHE"] = "1"          // its cache skips the build from source
	delete(environment, "POCL_WORK_GROUP_SPECIALIZATION")
	delete(environment, "POCL_KERNEL_CACHE")
	if plan.Parallel == launch.Serial {
		for _, threads := range []string{"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "DPCPP_CPU_NUM_CUS"} {
			environment[threads] = "1"
		}
	}
	if plan.Unattended {
		return leavePatches(plan.TempDir)
	}
	return nil
}

// Expect implements engine.Runtime.
func (r *Runtime) Expect(files []string) error {
	r.sources.expect(files)
	return nil
}

// Watch implements engine.Watcher.
func (r *Runtime) Watch(process backend.Process) {
	r.process, r.host, r.llvm, r.patched = process, newHost(process, r.beforeBuild), nil, false
	r.catchingUp = true
}

// Watched implements engine.Watcher.
func (r *Runtime) Watched() iter.Seq[uint64] {
	return slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(r.host.entries)), maps.Keys(r.host.returns)))
}

// Observe implements engine.Watcher.
func (r *Runtime) Observe(hit backend.Hit) bool {
	r.catchingUp = false
	return r.host.observe(hit)
}

// beforeBuild comes once LLVM has set itself up. Unless PoCL came before us, the first call comes
// before it has compiled anything.
func (r *Runtime) beforeBuild() {
	if strings.HasPrefix(r.pocl, pocl71) && r.llvm != nil && !r.patched {
		r.patched = patchLLVM(r.process, r.llvm, !r.poclCameFirst)
	}
}

// Claim implements engine.Runtime.
func (r *Runtime) Claim(module *symbols.Module) engine.Code {
	var k *kernel
	switch name := filepath.Base(module.Path); {
	case strings.HasPrefix(name, "libOpenCL"):
		r.host.follow(module, followers)
	case strings.HasPrefix(name, "libpocl.so"):
		r.pocl, r.poclCameFirst = name, r.catchingUp && r.plan.IsAttach()
		r.host.follow(module, followers)
		for version, layout := range commandLayouts {
			if r.poclCameFirst && strings.HasPrefix(name, version) {
				r.host.layout = layout
			}
		}
	case strings.HasPrefix(name, llvm19):
		r.llvm = module
	case strings.HasPrefix(name, "libintelocl.so"):
		r.isIntel = true
		r.host.follow(module, completions)
	case isPoCLKernel(module.Path) && module.Debug() != nil:
		k = r.poclKernel(module)
	case module.Path == "" && r.isIntel && module.Debug() != nil:
		k = r.intelKernel(module)
	}
	if k == nil {
		return nil
	}
	r.kernels++
	return k
}

// noticef says a thing once.
func (r *Runtime) noticef(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.notices, text) {
		r.notices = append(r.notices, text)
	}
}

// Notices implements engine.Runtime.
func (r *Runtime) Notices() []string {
	fresh := r.notices[r.told:]
	r.told = len(r.notices)
	return fresh
}

// Explain implements engine.Runtime.
func (r *Runtime) Explain(file string, line int, ended bool) string {
	switch {
	case filepath.Ext(file) != ".cl" && !InKernelLiteral(file, line):
		return ""
	case !ended:
		return "Pending until a kernel that uses this line is first launched on the CPU."
	case r.kernels > 0:
		return "No kernel that ran on the CPU has code for this line."
	case r.host.launches == 0:
		return "The program launched no kernel."
	}
	return "The kernels ran on a device that cannot be stopped, such as a GPU. Install PoCL and select its CPU device: " +
		"set OCL_ICD_VENDORS to its pocl.icd, or for pyopencl's create_some_context, PYOPENCL_CTX=portable."
}
