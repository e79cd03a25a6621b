package opencl

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/types"
)

// Observe implements engine.Watcher. It hears the layer's questions.
func (r *Runtime) Observe(hit backend.Hit, task types.Task) bool {
	if r.layer == nil || hit.Addr != r.ask {
		return false
	}
	registers, err := r.process.Registers(hit.Thread)
	if err != nil {
		return false
	}
	arguments := registers.Arguments()
	kernel := r.layer.Kernel(arguments[0])
	switch layer.Question(arguments[1]) {
	case layer.WasEnqueuedOnCPU:
		r.history.usedCPU = true
		r.history.usedBinary = r.history.usedBinary || !kernel.Program.IsFromSource()
	case layer.WasEnqueuedElsewhere:
		r.history.usedOtherDevice = true
	case layer.IsAboutToRun:
		r.history.hasCode = true
		answer, err := r.answerFor(task, kernel)
		if errors.Is(err, context.Canceled) { // with no answer, the kernel runs plain
			return false
		}
		if err == nil {
			err = r.give(answer)
		}
		r.cannotStop(kernel, err)
	case layer.FailedToLoad:
		err := errors.New("its debug build cannot be loaded: " + r.layer.Text(arguments[2]))
		r.cannotStop(kernel, err)
		r.cannotCheck(kernel, err)
	}
	return false
}

func (r *Runtime) give(answer layer.Answer) error {
	data, addr, err := r.layer.Answer(answer)
	if err != nil {
		return err
	}
	return r.process.WriteMemory(data, addr)
}

// answerFor chooses how a kernel is to run, and makes its debug build if that is wanted.
func (r *Runtime) answerFor(task types.Task, kernel layer.Kernel) (layer.Answer, error) {
	if answer, isChecked := r.checkedAnswer(task, kernel); isChecked {
		return answer, nil
	}
	isLookedAt := r.plan.DebugBuild == launch.Always || r.interest.All || r.running[kernel]
	if !isLookedAt && !r.mayHoldBreakpoint(kernel) {
		return layer.Answer{}, nil
	}
	build, err := r.builds.planFor(task, kernel, 0)
	holdsBreakpoint := build != nil && build.holdsAny(r.interest)
	if build != nil && !isLookedAt && !holdsBreakpoint {
		return layer.Answer{}, nil
	}
	if err == nil {
		err = build.compile(task)
	}
	switch {
	case err != nil:
		return layer.Answer{}, err
	case holdsBreakpoint && r.plan.Parallel != launch.Threads:
		return build.answer(layer.DebugInOrder), nil
	}
	return build.answer(layer.Debug), nil
}

// mayHoldBreakpoint spares compiling a program that certainly has none.
func (r *Runtime) mayHoldBreakpoint(kernel layer.Kernel) bool {
	if slices.Contains(r.interest.Functions, kernel.Name) {
		return true
	}
	return slices.ContainsFunc(kernel.Program.Sources(), func(text string) bool {
		namesFunction := slices.ContainsFunc(r.interest.Functions, func(name string) bool {
			return strings.Contains(text, name) || strings.Contains(text, "include")
		})
		return namesFunction || slices.ContainsFunc(r.interest.Lines, func(line engine.Site) bool { return r.mayHaveLine(text, line) })
	})
}

var hostExtensions = []string{".py", ".c", ".cc", ".cpp"}

func (r *Runtime) mayHaveLine(text string, line engine.Site) bool {
	mayBeIncluded := !slices.Contains(hostExtensions, filepath.Ext(line.File)) || strings.Contains(text, filepath.Base(line.File))
	if mayBeIncluded && strings.Contains(text, "include") {
		return true
	}
	return len(r.builds.sourceOf(text).linesFor(line.File, line.Line)) > 0
}

func (r *Runtime) cannotStop(kernel layer.Kernel, why error) {
	if why != nil {
		r.noticef("The kernel %s runs as usual, but cannot be stopped: %v.", kernel.Name, why)
		r.history.failures = append(r.history.failures, failure{kernel, why})
	}
}
