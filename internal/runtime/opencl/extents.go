package opencl

import (
	"cmp"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/types"
)

// extent is the memory that an argument points to.
type extent struct{ start, end uint64 }

// extentOf is empty for a null pointer, and where the size is unknown.
func extentOf(argument layer.Argument, pointer uint64) extent {
	if pointer == 0 || argument.Size == 0 {
		return extent{}
	}
	start := cmp.Or(argument.Start, pointer)
	return extent{start, start + argument.Size}
}

// bufferMemory implements c.Extents, so that pointers into buffers are shown as arrays.
type bufferMemory struct {
	types.Memory
	extents []extent
	own     extent // a parameter's own buffer, which wins where buffers overlap
}

func (m bufferMemory) WriteMemory(data []byte, addr uint64) error {
	return types.Place{Memory: m.Memory, Addr: addr}.Write(data)
}

func (m bufferMemory) Extent(addr uint64) (start, end uint64, ok bool) {
	if m.own.start <= addr && addr < m.own.end {
		return m.own.start, m.own.end, true
	}
	var found extent
	for _, candidate := range m.extents {
		if candidate.start <= addr && addr < candidate.end {
			if ok && candidate != found {
				return 0, 0, false
			}
			found, ok = candidate, true
		}
	}
	return found.start, found.end, ok
}
