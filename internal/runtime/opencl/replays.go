package opencl

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// A plain build has no lines or variables. To show a fault or a hang in one, its group is run again in the
// debug build, in another process, so that the program is left as it is.

// replays holds what has been found at one halt.
type replays struct {
	mem    types.Memory
	frames map[int][]engine.Frame // by thread
}

func (r *replays) framesOf(thread int, mem types.Memory) []engine.Frame {
	if r.mem != mem {
		return nil
	}
	return r.frames[thread]
}

func (r *replays) keep(thread int, mem types.Memory, frames []engine.Frame) {
	if r.mem != mem {
		*r = replays{mem, map[int][]engine.Frame{}}
	}
	r.frames[thread] = frames
}

// The processor time that a replay gets.
const (
	timeToFault = 10 * time.Second
	timeToHang  = 500 * time.Millisecond
)

// Investigate implements engine.Recorder.
func (r *Runtime) Investigate(thread int, fault *backend.Fault, mem types.Memory) string {
	const advice = `To have them from the start, set "debugBuild": "always", or use --debug-build always`
	group := r.layer.GroupOn(thread)
	build, err := r.builds.planFor(types.Inline{}, group.Kernel, 0)
	if build != nil { // at the least, the kernel can be shown
		frame := groupFrame(group)
		frame.File, frame.Line = build.userPosition(build.Functions[0].File, build.Functions[0].Line)
		r.replays.keep(thread, mem, []engine.Frame{frame})
	}
	registers, _ := r.process.Registers(thread) // it is in a group
	if fault != nil && engine.IsStackOverflow(fault, registers.SP(), group.Frame) {
		return fmt.Sprintf("PoCL keeps the private variables of all its %d work-items on one thread's stack: use smaller private arrays, "+
			"smaller work-groups, or a larger `ulimit -s`", group.Size[0]*group.Size[1]*group.Size[2])
	}
	if err == nil {
		err = build.compile(types.Inline{})
	}
	if err != nil {
		return fmt.Sprintf("Its line and variables are unknown: %v", err)
	}
	frames, err := build.replay(group, fault, mem)
	if err != nil {
		return fmt.Sprintf("Its line and variables are unknown: %v. %s", err, advice)
	}
	r.replays.keep(thread, mem, frames)
	return "The kernel ran optimised, so the line and private variables are from running its work-group again, on a copy of memory as it is now"
}

func (b *debugBuild) replay(group *layer.Group, fault *backend.Fault, mem types.Memory) ([]engine.Frame, error) {
	stopped := stoppedGroup{build: b, Group: group, isReplay: true}
	replay := debugbuild.Replay{Group: group, Memory: b.builds.process, Needed: stopped.neededMemory(mem), Limit: timeToFault}
	if fault == nil {
		replay.Limit = timeToHang
	}
	outcome, err := b.parsed.compiler.Run(context.Background(), b.library, replay)
	switch {
	case err != nil:
		return nil, err
	case fault == nil && outcome.Signal != syscall.SIGVTALRM:
		return nil, errors.New("its work-group ended when it was run again")
	case fault != nil && !isSameFault(fault, outcome):
		return nil, errors.New("its work-group did not fail in the same way when it was run again")
	}
	stopped.area = outcome.Area.Base
	stopped.mem = types.ReadOnly(types.Overlay{Top: outcome.Area, Rest: mem}, "the values are from running the work-group again")
	return stopped.frames(), nil
}

// isSameFault allows for a vector's access, which the optimiser may have made of several.
func isSameFault(fault *backend.Fault, outcome *debugbuild.Outcome) bool {
	const widest = 256
	if fault.Signal != outcome.Signal {
		return false
	}
	return fault.Signal != syscall.SIGSEGV || !fault.HasAddr || max(fault.Addr, outcome.FaultAddr)-min(fault.Addr, outcome.FaultAddr) <= widest
}

func (g stoppedGroup) neededMemory(mem types.Memory) (needed []symbols.Range) {
	addresses := []uint64{g.Pointers, g.Context}
	values, _ := types.ReadWords(mem, g.Pointers, len(g.Arguments)) // if they cannot be read, the replay fails
	for _, value := range values {
		addresses = append(addresses, uint64(value))
	}
	for _, addr := range addresses {
		needed = append(needed, symbols.Range{Start: addr, End: addr + 1})
	}
	for _, buffer := range g.extents() {
		needed = append(needed, symbols.Range{Start: buffer.start, End: buffer.end})
	}
	return needed
}
