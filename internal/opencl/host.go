package opencl

import (
	"bytes"
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// host follows the program's calls of OpenCL.
type host struct {
	process     backend.Process
	beforeBuild func()
	entries     map[uint64]follower
	// returns holds the calls in progress, by return address and then by stack pointer. An address
	// keeps its trap, since it will be needed again.
	returns map[uint64]map[uint64]func(result uint64)

	buffers  map[uint64]*buffer       // by handle. A new one replaces one that was released
	kernels  map[uint64]*kernelObject // likewise
	inOrder  map[uint64]bool          // likewise, of queues
	programs []string                 // their texts, oldest first
	history

	layout    *commandLayout // nil unless launches are read from PoCL's commands
	onlyWhole map[parameter]bool
}

// follower sees a call begin, and may give a function to see it end.
type follower func(h *host, arguments [6]uint64) func(result uint64)

var followers = map[string]follower{
	"clCreateBuffer":               func(h *host, a [6]uint64) func(uint64) { return h.createBuffer(a[2]) },
	"clCreateBufferWithProperties": func(h *host, a [6]uint64) func(uint64) { return h.createBuffer(a[3]) },
	"clCreateSubBuffer":            (*host).createSubBuffer,
	"clCreateProgramWithSource":    (*host).createProgram,
	"clBuildProgram":               (*host).build,
	"clCompileProgram":             (*host).build,
	"clCreateKernel":               (*host).createKernel,
	"clCloneKernel":                (*host).cloneKernel,
	"clSetKernelArg":               (*host).setArgument,
	"clSetKernelArgSVMPointer":     func(h *host, a [6]uint64) func(uint64) { return h.kernel(a[0]).set(a[1], argument{}) },
	"clEnqueueNDRangeKernel":       (*host).enqueue,
	// PoCL calls this with a command that is about to run.
	"pocl_check_kernel_dlhandle_cache": (*host).start,
}

func newHost(process backend.Process, beforeBuild func()) *host {
	return &host{
		process: process, beforeBuild: beforeBuild, entries: map[uint64]follower{}, returns: map[uint64]map[uint64]func(uint64){},
		buffers: map[uint64]*buffer{}, kernels: map[uint64]*kernelObject{}, inOrder: map[uint64]bool{}, onlyWhole: map[parameter]bool{},
	}
}

func (h *host) follow(library *symbols.Module, calls map[string]follower) {
	names := slices.Collect(maps.Keys(calls))
	for i, addr := range library.Lookup(names...) {
		if addr != 0 {
			h.entries[addr] = calls[names[i]]
		}
	}
}

// observe reports whether a new address needs a trap.
func (h *host) observe(hit backend.Hit) (grown bool) {
	follow, waiting := h.entries[hit.Addr], h.returns[hit.Addr]
	if follow == nil && waiting == nil {
		return false
	}
	registers, err := h.process.Registers(hit.Thread)
	if err != nil {
		return false
	}
	if finish := waiting[registers.SP()]; finish != nil {
		delete(waiting, registers.SP())
		finish(resultOf(registers))
	}
	c, err := callAt(registers, h.process)
	if follow == nil || err != nil {
		return false
	}
	if finish := follow(h, c.arguments); finish != nil {
		if grown = h.returns[c.returnAddr] == nil; grown {
			h.returns[c.returnAddr] = map[uint64]func(uint64){}
		}
		h.returns[c.returnAddr][c.returnSP] = finish
	}
	return grown
}

// words gives zeros for a null or bad pointer, with which the call itself will fail.
func (h *host) words(addr uint64, count int) []int64 {
	words, err := types.ReadWords(h.process, addr, count)
	if err != nil {
		return make([]int64, count)
	}
	return words
}

// text reads a string of some length, or up to a zero byte if that is 0.
func (h *host) text(addr, length uint64) string {
	const page, longest = 4096, 16 << 20
	var text []byte
	for uint64(len(text)) < length || length == 0 && !bytes.Contains(text[max(len(text)-page, 0):], []byte{0}) {
		chunk := make([]byte, page-(addr+uint64(len(text)))%page)
		if len(text) > longest || h.process.ReadMemory(chunk, addr+uint64(len(text))) != nil {
			return ""
		}
		text = append(text, chunk...)
	}
	if length == 0 {
		length = uint64(bytes.IndexByte(text, 0))
	}
	return string(text[:length])
}

func (h *host) createProgram(a [6]uint64) func(uint64) {
	count := int(min(uint32(a[1]), 1<<20))
	var text bytes.Buffer
	lengths := h.words(a[3], count)
	for i, part := range h.words(a[2], count) {
		text.WriteString(h.text(uint64(part), uint64(lengths[i])))
	}
	h.programs = append(h.programs, text.String())
	return nil
}

func (h *host) build([6]uint64) func(uint64) {
	h.beforeBuild()
	return nil
}

// buffer is a cl_mem. A sub-buffer has the handle of its parent.
type buffer struct{ handle, origin, size uint64 }

func (h *host) createBuffer(size uint64) func(uint64) {
	return func(handle uint64) { h.buffers[handle] = &buffer{handle: handle, size: size} }
}

func (h *host) createSubBuffer(a [6]uint64) func(uint64) {
	region := h.words(a[3], 2)
	return func(handle uint64) { h.buffers[handle] = &buffer{a[0], uint64(region[0]), uint64(region[1])} }
}

// kernelObject is a cl_kernel.
type kernelObject struct {
	name      string // "" if it was made by clCreateKernelsInProgram
	arguments []argument
}

// argument is a buffer, some local memory, or else a value.
type argument struct {
	buffer    *buffer
	localSize uint64
}

func (h *host) kernel(handle uint64) *kernelObject {
	if h.kernels[handle] == nil {
		h.kernels[handle] = &kernelObject{}
	}
	return h.kernels[handle]
}

func (h *host) createKernel(a [6]uint64) func(uint64) {
	name := h.text(a[1], 0)
	return func(handle uint64) { h.kernels[handle] = &kernelObject{name: name} }
}

func (h *host) cloneKernel(a [6]uint64) func(uint64) {
	original := h.kernel(a[0])
	return func(handle uint64) {
		h.kernels[handle] = &kernelObject{original.name, slices.Clone(original.arguments)}
	}
}

func (h *host) setArgument(a [6]uint64) func(uint64) {
	var given argument
	if size, value := a[2], a[3]; value == 0 {
		given.localSize = size
	} else if handle := uint64(h.words(value, 1)[0]); size == 8 && handle != 0 {
		if given.buffer = h.buffers[handle]; h.layout != nil {
			h.noteArgument(parameter{a[0], uint32(a[1])}, handle)
		}
	}
	return h.kernel(a[0]).set(a[1], given)
}

// set waits for the call to succeed.
func (k *kernelObject) set(index uint64, given argument) func(uint64) {
	return func(status uint64) {
		if i := int(uint32(index)); int32(status) == 0 {
			k.arguments = append(k.arguments, make([]argument, max(i+1-len(k.arguments), 0))...)
			k.arguments[i] = given
		}
	}
}
