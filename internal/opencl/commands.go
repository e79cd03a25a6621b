package opencl

// After an attach, the calls that made a launch may have gone unseen. It is then read from PoCL's
// command. The indexes here are of 64-bit words, in the structures of pocl.h and pocl_cl.h.

// commandLayout is what differs between versions in a _cl_command_run.
type commandLayout struct {
	dimensionsByte uint64
	argumentsWord  int
	// hidesSubBuffers means that a command has the parent of a sub-buffer, and its origin but not its size.
	hidesSubBuffers bool
}

var commandLayouts = map[string]*commandLayout{pocl31: {116, 15, true}, pocl71: {128, 17, false}}

const (
	clMemObjectBuffer       = 0x10f0
	clKernelArgAddressLocal = 0x119c
	poclArgTypePointer      = 1
	mostArguments           = 1024
)

// poclKernelObject is what is needed of a struct _cl_kernel.
type poclKernelObject struct {
	header    int // the words before the context, which depend on how PoCL was built. A buffer has as many
	context   int64
	name      uint64
	arguments int
	info      uint64
}

// readKernel finds the end of the header by the name, to which the kernel and its metadata both point.
func (h *host) readKernel(handle uint64) (poclKernelObject, bool) {
	const longestHeader = 16
	words := h.words(handle, longestHeader+5)
	for header := range longestHeader {
		context, meta, name := words[header], words[header+2], words[header+4]
		if fields := h.words(uint64(meta), 5); name != 0 && fields[2] == name && uint32(fields[0]) <= mostArguments {
			return poclKernelObject{header, context, uint64(name), int(uint32(fields[0])), uint64(fields[4])}, true
		}
	}
	return poclKernelObject{}, false
}

// readBuffer gives nil for anything but a buffer of the kernel's context.
func (h *host) readBuffer(k poclKernelObject, handle uint64) (found *buffer, isPart bool) {
	fields := h.words(handle, k.header+15)[k.header:]
	if fields[0] != k.context || uint32(fields[1]) != clMemObjectBuffer {
		return nil, false
	}
	found = &buffer{handle: handle, size: uint64(fields[9])}
	if h.layout.hidesSubBuffers {
		return found, fields[14] == 0 // it has no memory of its own on any device
	}
	if parent := uint64(fields[10]); parent != 0 {
		found.handle, found.origin = parent, uint64(fields[11])
	}
	return found, found.handle != handle
}

// parameter is a place among a kernel's arguments.
type parameter struct {
	kernel uint64
	index  uint32
}

// noteArgument tracks the parameters that have been given only whole buffers since the attach.
func (h *host) noteArgument(to parameter, handle uint64) {
	if k, ok := h.readKernel(to.kernel); ok && h.layout.hidesSubBuffers {
		if given, isPart := h.readBuffer(k, handle); given != nil {
			onlyWhole, seen := h.onlyWhole[to]
			h.onlyWhole[to] = !isPart && (onlyWhole || !seen)
		}
	}
}

func (h *host) readLaunch(command uint64) *enqueued {
	words := h.words(command, h.layout.argumentsWord+1)
	handle := uint64(words[2])
	k, ok := h.readKernel(handle)
	if !ok {
		return nil
	}
	launch := &enqueued{
		kernelObject: kernelObject{h.text(k.name, 0), make([]argument, k.arguments)},
		dimensions:   int64(uint32(h.words(command+h.layout.dimensionsByte, 1)[0])),
		offset:       triple(words[6:]),
		global:       *triple(words[3:]).with(triple(words[9:]), product),
	}
	values, infos := h.words(uint64(words[h.layout.argumentsWord]), 4*k.arguments), h.words(k.info, 5*k.arguments)
	for i := range launch.arguments {
		value, info := values[4*i:], infos[5*i:]
		size, origin, cell, isRawPointer := value[0], value[1], value[2], byte(value[3]>>16) != 0
		switch {
		case uint32(info[2]) == clKernelArgAddressLocal:
			launch.arguments[i].localSize = uint64(size)
		case uint32(info[4]) != poclArgTypePointer || isRawPointer:
		case !h.layout.hidesSubBuffers || origin == 0 && h.onlyWhole[parameter{handle, uint32(i)}]:
			launch.arguments[i].buffer, _ = h.readBuffer(k, uint64(h.words(uint64(cell), 1)[0]))
		}
	}
	return launch
}
