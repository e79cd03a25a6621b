package opencl

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/checkedbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/types"
)

var _ engine.Checker = (*Runtime)(nil)

// checkedAnswer has a kernel run with the checks that are on. If it cannot be built with them, the summary says so.
func (r *Runtime) checkedAnswer(task types.Task, kernel layer.Kernel) (answer layer.Answer, ok bool) {
	checks := checkedbuild.Needed(r.interest.Checks)
	if checks == 0 {
		return answer, false
	}
	build, err := r.builds.planFor(task, kernel, checks)
	if err == nil {
		err = build.compile(task)
	}
	if err != nil {
		r.cannotCheck(kernel, err)
		return answer, false
	}
	if !slices.Contains(r.history.checked, build) {
		r.history.checked = append(r.history.checked, build)
	}
	return build.answer(layer.DebugInOrder), true
}

func (r *Runtime) cannotCheck(kernel layer.Kernel, why error) {
	if sentence := fmt.Sprintf("The kernel %s: %v.", kernel.Name, why); !slices.Contains(r.history.unchecked, sentence) {
		r.history.unchecked = append(r.history.unchecked, sentence)
	}
}

// explainLateChecks is for filters that are switched on once the program has begun to use OpenCL.
func (r *Runtime) explainLateChecks(added check.Set) {
	switch added &= checkedbuild.Checks; {
	case added == 0 || r.pocl == "":
	case added.Has(check.Uninitialized):
		r.noticef("Kernels are checked for %s from their next launch. Buffers that have been made already count as written.", added)
	default:
		r.noticef("Kernels are checked for %s from their next launch.", added)
	}
}

// Summary implements engine.Checker.
func (r *Runtime) Summary() (summary check.Summary) {
	summary.Unchecked = r.history.unchecked
	for _, build := range r.history.checked {
		summary.Add(build.checks.Summary(build.library.Path, func(site *debugbuild.Site) check.Place {
			return build.Place(site.Function.Name, site.File, site.Line)
		}))
	}
	switch {
	case r.layer == nil && (r.pocl != "" || r.isIntel):
		summary.Unchecked = append(summary.Unchecked, "Kernels, since the OpenCL loader did not load the debugger's layer.")
	case r.history.usedCPU && r.isIntel:
		summary.Unchecked = append(summary.Unchecked, "Kernels on Intel's runtime. Only PoCL's can be checked.")
	case r.history.usedCPU && !r.history.hasCode:
		summary.Unchecked = append(summary.Unchecked, "Kernels on a runtime other than PoCL 3.1 to 7.1.")
	}
	if r.history.usedOtherDevice {
		summary.Unchecked = append(summary.Unchecked, "Kernels on a device other than the CPU. Select PoCL's to check them.")
	}
	return summary
}

// layerCode is the layer's, which has the one place where a checked build stops for a fault.
type layerCode struct {
	engine.NoCode
	found uint64
}

var _ engine.Raiser = layerCode{}

// Raises implements engine.Raiser.
func (c layerCode) Raises(filters engine.ExceptionFilters) []uint64 {
	if !filters.Checks.Has(checkedbuild.Checks) {
		return nil
	}
	return []uint64{c.found}
}

// Place implements checkedbuild.Scene.
func (b *debugBuild) Place(function, file string, line int) check.Place {
	file, line = b.userPosition(file, line)
	return check.Place{Function: function, File: file, Line: line}
}

// scene implements checkedbuild.Scene.
type scene struct {
	*debugBuild
	group stoppedGroup
}

func (g stoppedGroup) finding() engine.Exception {
	return engine.Found(g.build.checks.Finding(g.Report, scene{g.build, g}))
}

func (s scene) WorkItem(item int64) string { return s.group.workItem(item).String() }

func (s scene) WorkItemIn(index, item int64) string {
	other := *s.group.Group
	other.ID = unflatten(index, other.Count)
	return stoppedGroup{Group: &other}.workItem(item).String()
}

func (s scene) Caller(caller layer.Caller) check.Place {
	if caller.Address == 0 {
		return check.Place{Function: caller.Function, File: caller.File, Line: caller.Line}
	}
	if s.builds.host == nil || s.builds.host.Debug() == nil {
		return check.Place{}
	}
	call := caller.Address - 1
	function := s.builds.host.Debug().FunctionAt(call)
	if function == nil {
		return check.Place{}
	}
	row := function.RowAt(call)
	return check.Place{Function: function.Name(), File: row.File, Line: row.Line}
}
