package opencl

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

const poclPrefix = "_pocl_kernel_"

// poclLibrary is what PoCL compiles for one kernel and one size of work-group.
type poclLibrary struct {
	*kernel
	host   *host
	module *symbols.Module
	name   string
	size   triple
	// unsupported, if set, is why no variable can be trusted.
	unsupported  error
	alwaysArrays bool

	loops            *symbols.Function // the one that holds the kernel's body
	counters         *loopCounters
	stub, stubReturn uint64
}

var kernelLibrary = regexp.MustCompile(`/([^/]+)/\d+-\d+-\d+[^/]*/([^/]+)\.so$`)

// isPoCLKernel recognises <kernel>/<x>-<y>-<z>…/<kernel>.so, in any cache.
func isPoCLKernel(path string) bool {
	parts := kernelLibrary.FindStringSubmatch(path)
	return parts != nil && parts[1] == parts[2]
}

func (r *Runtime) poclKernel(module *symbols.Module) *kernel {
	if r.poclCameFirst {
		r.beforeBuild() // which finds out whether the agent has patched LLVM
	}
	p := &poclLibrary{host: r.host, module: module, name: strings.TrimSuffix(filepath.Base(module.Path), ".so"), counters: &loopCounters{}, alwaysArrays: r.patched}
	copied := ""
	for _, file := range filesOf(module) {
		if strings.HasPrefix(filepath.Base(file), "tempfile") {
			copied = r.plan.Paths.Real(file)
		}
	}
	p.kernel = &kernel{Code: r.native.Open(module), source: r.sources.program(copied, module), locate: p.locate, isWrapper: func(name string, _ uint64) bool {
		return strings.HasPrefix(name, poclPrefix)
	}}
	p.Renamed = "_cl_" // for any that is also a built-in function's, such as step
	if p.unsupported = p.prepare(r); p.unsupported != nil {
		r.noticef("Breakpoints in kernels stop, but their variables are unavailable: %v.", p.unsupported)
	}
	return p.kernel
}

func (p *poclLibrary) prepare(r *Runtime) error {
	switch {
	case !strings.HasPrefix(p.module.Path, r.cacheDir+"/"):
		return errors.New("the kernel was not built for this debugger; start the program with `dap-numba run` or `dap-numba exec`")
	case r.poclCameFirst && strings.HasPrefix(r.pocl, pocl71) && !r.patched:
		return errors.New("the program was using OpenCL before the debugger attached; start it with `dap-numba exec --wait`")
	case strings.HasPrefix(r.pocl, pocl71) && !r.patched:
		return errors.New("PoCL 7.1 keeps them only with LLVM 19")
	case !strings.HasPrefix(r.pocl, pocl71) && !strings.HasPrefix(r.pocl, pocl31):
		return fmt.Errorf("they need PoCL 3.1 or 7.1, not %s", r.pocl)
	}
	found := p.module.Lookup(poclPrefix+p.name, poclPrefix+p.name+"_workgroup")
	if p.loops = p.FunctionAt(found[0]); p.loops == nil { // 7.1 inlines the first into the second
		p.loops = p.FunctionAt(found[1])
	}
	_, err := fmt.Sscanf(filepath.Base(filepath.Dir(p.module.Path)), "%d-%d-%d", &p.size[0], &p.size[1], &p.size[2])
	if err != nil || p.loops == nil || slices.Min(p.size[:]) < 1 {
		return errors.New("PoCL has not built the kernel for one size of work-group")
	}
	body := p.module.Instructions(p.loops.Ranges[0])
	p.counters = findCounters(body, p.loops.Entry(), p.size)
	if r.catchingUp {
		p.detour(r.process, found[1], stackNeeded(body))
		return nil
	}
	if err := p.addStub(r.process, 0, found[1], stackNeeded(body)); err != nil {
		return err
	}
	data, addr, ok := p.module.Redirection(found[1], p.stub)
	if !ok {
		return errors.New("the kernel's library has no work-group function")
	}
	return r.process.Patch(data, addr)
}

func (p *poclLibrary) addStub(process backend.Process, near, target uint64, frameSize uint32) (err error) {
	code, gateOffset, returnOffset := groupStub(target, frameSize, p.size)
	if p.stub, err = process.AddCode(near, func(uint64) []byte { return code }); err != nil {
		return err
	}
	p.stubReturn = p.stub + returnOffset
	p.gate = &groupGate{process, engine.Gate{Open: p.stub + gateOffset, Close: p.stubReturn}, p.stub + uint64(len(code)) - boxSize, p.size}
	return nil
}

// detour gives a stub to a work-group function that PoCL may have looked up already. Where it
// cannot, the kernel has its variables and local ids all the same.
func (p *poclLibrary) detour(process backend.Process, function uint64, frameSize uint32) {
	start := make([]byte, 32)
	if process.ReadMemory(start, function) != nil {
		return
	}
	moved, ok := displaced(start)
	if !ok || slices.ContainsFunc(process.Threads(), func(thread int) bool {
		registers, err := process.Registers(thread)
		return err == nil && function < registers.PC() && registers.PC() < function+jumpLength
	}) {
		return
	}
	original, err := process.AddCode(function, func(at uint64) []byte { return resumption(at, moved, function) })
	if err != nil || p.addStub(process, function, original, frameSize) != nil || process.Patch(jump(function, p.stub), function) != nil {
		p.gate = nil
	}
}

var (
	errBetweenItems = errors.New("the kernel is between two work-items")
	errUnknownItem  = errors.New("the current work-item cannot be identified")
)

func (p *poclLibrary) locate(machine *symbols.Frame, mem types.Memory) execution {
	stop := &poclStop{poclLibrary: p, mem: mem, isBody: p.FunctionAt(machine.Position()) == p.loops, unknown: errUnknownItem}
	var item workItem
	for frame := machine; frame != nil && p.unsupported == nil; frame = frame.Caller() {
		if frame.Module == p.module && p.FunctionAt(frame.Position()) == p.loops {
			stop.id, stop.unknown = p.localID(frame, mem)
		} else if frame.PC() == p.stubReturn {
			stop.cameByStub, item = true, stop.readGroup(frame)
		}
	}
	if !stop.cameByStub && stop.unknown == nil {
		item = workItem{localID: &stop.id, localSize: &p.size}
	}
	return execution{item, errors.Is(stop.unknown, errBetweenItems), p.gate != nil && !stop.cameByStub, stop.adjust}
}

func (p *poclLibrary) localID(machine *symbols.Frame, mem types.Memory) (id triple, err error) {
	switch {
	case p.size == triple{1, 1, 1}:
		return id, nil
	case !p.counters.found:
		return id, errUnknownItem
	case machine.Position() < p.counters.ready:
		return id, errBetweenItems
	}
	for axis, slot := range p.counters.slots {
		counter, err := slot.read(machine, mem)
		if err != nil {
			return id, err
		}
		if counter >= uint64(p.size[axis]) {
			return id, errBetweenItems
		}
		id[axis] = int64(counter)
	}
	return id, nil
}

// poclStop is a frame of a PoCL kernel at a stop.
type poclStop struct {
	*poclLibrary
	mem     types.Memory
	isBody  bool // as opposed to a function that was not inlined
	id      triple
	unknown error // why there is no id
	call    groupCall
	running []*enqueued
	// cameByStub is false for a group that was under way at an attach.
	cameByStub bool
}

func (s *poclStop) readGroup(stub *symbols.Frame) (item workItem) {
	var context []int64 // the numbers of groups, the offset, then the local size
	var err error
	if s.call, err = readGroupCall(stub, s.mem); err == nil {
		context, err = types.ReadWords(s.mem, s.call.context, 9)
	}
	if err != nil || triple(context[6:]) != s.size {
		return item
	}
	item = workItem{groupID: &s.call.group, groupCount: (*triple)(context), offset: (*triple)(context[3:]), localSize: &s.size}
	item.globalSize = item.groupCount.with(s.size, product)
	if s.unknown == nil {
		item.localID, item.globalID = &s.id, s.call.group.with(s.size, product).with(s.id, sum).with(*item.offset, sum)
	}
	s.running = s.host.candidates(s.mem, s.name, s.stub, func(launch *enqueued) bool {
		for i, given := range launch.arguments {
			if given.buffer != nil && !holds(s.mem, given.buffer.handle, s.pointer(i)-given.buffer.origin) {
				return false
			}
		}
		return launch.global == *item.globalSize && launch.offset == *item.offset
	})
	if dimensions, ok := agreed(s.running, func(launch *enqueued) int64 { return launch.dimensions }); ok {
		item.dimensions = dimensions
	}
	return item
}

// pointer gives the value of an argument that is one, or 0.
func (s *poclStop) pointer(index int) uint64 {
	cell, _ := types.ReadUint(s.mem, s.call.arguments+8*uint64(index), 8)
	pointer, _ := types.ReadUint(s.mem, cell, 8)
	return pointer
}
