// Package opencl debugs kernels that run on the CPU.
//
// A layer in the program (package layer) records its kernels and launches. Under PoCL a kernel runs as it
// would plainly until it is looked at, and then in a debug build (package debugbuild). Intel's runtime builds
// every kernel with DWARF, which package native reads.
package opencl

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/checkedbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/helpers"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Runtime sees into kernels.
type Runtime struct {
	native  *native.Runtime
	plan    *launch.Plan
	sources sourceFinder
	notices []string
	told    int // how many of the notices

	process backend.Process
	layer   *layer.Layer // nil until it is loaded
	ask     uint64       // where the layer waits for an answer
	pocl    string       // the path of its library, once that is loaded
	isIntel bool
	host    *symbols.Module // the executable

	interest engine.Interest
	// running holds the kernels that ran when the interest in running code began.
	running map[layer.Kernel]bool
	builds  *builds
	replays replays
	history history
}

var (
	_ engine.Runtime   = (*Runtime)(nil)
	_ engine.Watcher   = (*Runtime)(nil)
	_ engine.Rebuilder = (*Runtime)(nil)
	_ engine.Recorder  = (*Runtime)(nil)
)

// NewRuntime reads Intel's kernels through the runtime for C.
func NewRuntime(c *native.Runtime) *Runtime { return &Runtime{native: c} }

// Prepare implements engine.Runtime.
func (r *Runtime) Prepare(plan *launch.Plan) error {
	r.plan, r.sources = plan, sourceFinder{plan: plan}
	if plan.IsAttach() {
		return nil
	}
	library, err := helpers.Install(helpers.Layer, plan.TempDir)
	environment := plan.Environment
	environment["OPENCL_LAYERS"] = strings.TrimSuffix(library+":"+environment["OPENCL_LAYERS"], ":")
	environment["PYOPENCL_NO_CACHE"] = "1" // its cache would hand over a binary, with no source
	environment["POCL_CPU_JIT"] = "0"      // a debug build must be a library
	// Only Intel's runtime reads these two.
	environment["OPENCL_PROGRAM_COMPILE_OPTIONS"] = strings.TrimSpace(environment["OPENCL_PROGRAM_COMPILE_OPTIONS"] + " -g -cl-opt-disable")
	if plan.Parallel == launch.Serial || plan.Parallel == launch.Auto && !plan.Unattended {
		environment["DPCPP_CPU_NUM_CUS"] = "1"
	}
	if plan.Parallel == launch.Serial {
		environment["POCL_MAX_PTHREAD_COUNT"] = "1"
		environment["POCL_CPU_MAX_CU_COUNT"] = "1"
	}
	return err
}

// Expect implements engine.Runtime.
func (r *Runtime) Expect(files []string) error {
	r.sources.expect(files)
	return nil
}

// Watch implements engine.Watcher.
func (r *Runtime) Watch(process backend.Process) {
	r.process, r.layer, r.ask, r.pocl, r.isIntel, r.host = process, nil, 0, "", false, nil
	r.builds = newBuilds(r)
}

// Watched implements engine.Watcher.
func (r *Runtime) Watched() iter.Seq[uint64] {
	if r.layer == nil {
		return slices.Values([]uint64(nil))
	}
	return slices.Values([]uint64{r.ask})
}

// Load implements engine.Runtime.
func (r *Runtime) Load(module *symbols.Module) engine.Code {
	if build := r.builds.withLibrary(module.Path); build != nil {
		return build.load(module)
	}
	switch name := filepath.Base(module.Path); {
	case name == helpers.Layer:
		return r.openLayer(module)
	case strings.HasPrefix(name, "libpocl.so"):
		r.pocl = module.Path
	case strings.HasPrefix(name, "libintelocl.so"):
		r.isIntel = true
	case module.Path != "" && module.Path == r.plan.Paths.Real(r.plan.ProgramPath):
		r.host = module
	case isPoCLKernel(module.Path):
		return r.plainKernel(module)
	case module.Path == "" && r.isIntel && r.layer != nil && module.Debug() != nil:
		if kernel := r.intelKernel(module); kernel != nil {
			r.history.hasCode = true
			return kernel
		}
	}
	return nil
}

func (r *Runtime) openLayer(module *symbols.Module) engine.Code {
	found := module.Lookup(layer.StateSymbol, layer.AskSymbol, layer.FoundSymbol)
	if slices.Contains(found[:2], 0) {
		return nil
	}
	var err error
	if r.layer, err = layer.Open(r.process, found[0]); err != nil {
		r.noticef("Kernels cannot be stopped: %v.", err)
		return nil
	}
	r.ask = found[1]
	r.askAgain()
	return layerCode{found: found[2]}
}

// Look implements engine.Rebuilder.
func (r *Runtime) Look(interest engine.Interest) {
	interest.Checks &= checkedbuild.Checks
	if reflect.DeepEqual(interest, r.interest) {
		return
	}
	r.explainLateChecks(interest.Checks &^ r.interest.Checks)
	r.interest, r.running = interest, map[layer.Kernel]bool{}
	if r.layer == nil {
		return
	}
	for _, thread := range r.process.Threads() {
		if group := r.layer.GroupOn(thread); group != nil && interest.Running {
			r.running[group.Kernel] = true
			// It is built now, so that the wait for it need not allow for that. A failure is told when the layer asks.
			_, _ = r.answerFor(types.Inline{}, group.Kernel)
		}
	}
	r.askAgain()
}

// askAgain has the layer ask about each kernel before it next runs a group of it. A detach undoes that.
func (r *Runtime) askAgain() {
	generation := uint64(time.Now().UnixNano()) // unlike any that an earlier debugger wrote
	if reflect.DeepEqual(r.interest, engine.Interest{}) && r.plan.DebugBuild != launch.Always {
		generation = 0
	}
	if r.plan.CoreFile != "" {
		return
	}
	if err := errors.Join(r.process.Patch(r.layer.Checks(r.interest.Checks)), r.process.Patch(r.layer.Generation(generation))); err != nil {
		r.noticef("Kernels cannot be stopped: %v.", err)
	}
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
