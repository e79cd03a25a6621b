package opencl

import (
	"cmp"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Recording implements engine.Recorder.
func (r *Runtime) Recording(thread int, mem types.Memory) (engine.Recording, bool) {
	if r.layer == nil {
		return engine.Recording{}, false
	}
	group := r.layer.GroupOn(thread)
	if group == nil {
		return engine.Recording{}, false
	}
	recording := engine.Recording{FramePointer: group.Frame}
	build := r.builds.withID(group.BuildID)
	if build == nil {
		recording.IsOptimised, recording.Frames = true, r.replays.framesOf(thread, mem)
	} else {
		stopped := stoppedGroup{build: build, Group: group, mem: mem, area: group.Area}
		recording.Frames = stopped.frames()
		recording.Variables = symbols.Range{Start: group.Area, End: stopped.record(stopped.itemCount())}
	}
	if recording.Frames == nil {
		recording.Frames = []engine.Frame{groupFrame(group)}
	}
	return recording, true
}

// groupFrame is all that is known without a site.
func groupFrame(group *layer.Group) engine.Frame {
	return engine.Frame{Name: group.Kernel.Name, Task: fmt.Sprintf("work-group %v of the kernel %s", triple(group.ID), group.Kernel.Name)}
}

// stoppedGroup is a work-group of a debug build.
type stoppedGroup struct {
	*layer.Group
	build *debugBuild
	mem   types.Memory
	area  uint64
	// isReplay means that the area is a copy, and that the program has not loaded the build.
	isReplay bool
}

func (g stoppedGroup) itemCount() int64 { return g.Size[0] * g.Size[1] * g.Size[2] }

func (g stoppedGroup) record(item int64) uint64 {
	return g.area + g.build.FixedSize + uint64(item)*g.build.ItemSize
}

// read gives 0 for what cannot be read, which means nothing in any of the area's fields.
func (g stoppedGroup) read(addr, size uint64) uint64 {
	value, err := types.ReadUint(g.mem, addr, size)
	if err != nil {
		return 0
	}
	return value
}

func (g stoppedGroup) callerOf(function *debugbuild.Function, item int64) *debugbuild.Site {
	if function.CallerOffset == 0 {
		return nil
	}
	return g.build.SiteNumbered(uint32(g.read(g.record(item)+function.CallerOffset, 4)))
}

// frames gives nil before the group's first site.
func (g stoppedGroup) frames() (frames []engine.Frame) {
	position := g.read(g.area, 8)
	item, site := int64(position>>32), g.build.SiteNumbered(uint32(position))
	isAtFault := g.Report != nil && g.build.checks != nil
	if isAtFault {
		item, site = g.Report.Where.Item(), g.build.checks.SiteOf(g.Report.Where.Checkpoint())
	}
	if item >= g.itemCount() {
		return nil
	}
	ids := g.workItem(item)
	for ; site != nil && len(frames) < len(g.build.Functions); site = g.callerOf(site.Function, item) {
		call := stoppedCall{g, site, item}
		frame := engine.Frame{
			Name: site.Function.Name, Scopes: call.scopes, Language: clc.In(g.build.namesAt(site)),
			Task: ids.String(), LineEvents: true, Finished: g.build.IsEnd(site),
		}
		frame.File, frame.Line = g.build.userPosition(site.File, site.Line)
		if isAtFault && frames == nil {
			frame.Exception = g.finding
		}
		frames = append(frames, frame)
		if !g.isReplay {
			frames[len(frames)-1].Machine = symbols.StandIn(g.build.module, cmp.Or(g.build.trapOf(site), g.build.trapOf(site.Function.First)), call.depthAsCFA())
		}
	}
	return frames
}

func (g stoppedGroup) workItem(item int64) workItem {
	group, count, size, offset := triple(g.ID), triple(g.Count), triple(g.Size), triple(g.Offset)
	local := unflatten(item, size)
	return workItem{
		globalID: group.with(size, product).with(local, sum).with(offset, sum), localID: &local, groupID: &group,
		globalSize: count.with(size, product), localSize: &size, groupCount: &count, offset: &offset, dimensions: g.Dimensions,
	}
}

// stoppedCall is one work-item's call of one function.
type stoppedCall struct {
	stoppedGroup
	site *debugbuild.Site
	item int64
}

// depthAsCFA orders the calls as a stack would, below any real stack.
func (c stoppedCall) depthAsCFA() uint64 {
	const outermost = 1 << 15
	depth := 0
	for site := c.site; site != nil && depth < len(c.build.Functions); site = c.callerOf(site.Function, c.item) {
		depth++
	}
	return uint64(outermost - depth)
}
