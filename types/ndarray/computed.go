package ndarray

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

const (
	// BlockLength is the most elements that are worked on at once. A few blocks fit in a core's cache.
	BlockLength = 32 << 10
	// maxDepth bounds the blocks that are in use while one is computed.
	maxDepth = 200
)

// computed is a Memory that holds packed elements from address 0, and makes them as they are read.
type computed struct {
	size, count uint64
	fill        func(buf []byte, position int64) error
	depth       int
}

// compute makes an array whose elements, in C order, come from a function that reads some sources.
func compute(element types.Type, shape []int64, fill func(buf []byte, position int64) error, sources ...types.Strided) (types.Strided, error) {
	view := types.Strided{Element: element, Shape: shape, Strides: types.Contiguous(element.Size(), shape)}
	mem := &computed{size: element.Size(), count: uint64(view.Count()), fill: fill}
	for _, source := range sources {
		if inner, ok := source.Memory.(*computed); ok {
			mem.depth = max(mem.depth, inner.depth+1)
		}
	}
	if view.Memory = mem; mem.depth > maxDepth {
		return view, fmt.Errorf("an expression is limited to %d operations on arrays, one upon another", maxDepth)
	}
	return view, checkShape(shape, element.Size())
}

// Generate makes an array of one axis, whose elements a function packs into a buffer when they are read.
// It may be called from several goroutines at once. The sources are the arrays that it reads.
func Generate(element types.Type, length int64, fill func(buf []byte, position int64) error, sources ...types.Strided) (types.Strided, error) {
	return compute(element, []int64{length}, fill, sources...)
}

func (m *computed) ReadMemory(buf []byte, addr uint64) error {
	if total := m.size * m.count; addr > total || uint64(len(buf)) > total-addr {
		return fmt.Errorf("cannot read a computed array at %#x", addr)
	}
	for len(buf) > 0 {
		done, err := m.readSome(buf, addr)
		if err != nil {
			return err
		}
		buf, addr = buf[done:], addr+done
	}
	return nil
}

func (m *computed) readSome(buf []byte, addr uint64) (done uint64, err error) {
	position, skipped := int64(addr/m.size), addr%m.size
	if whole := min(uint64(len(buf))/m.size, BlockLength) * m.size; skipped == 0 && whole > 0 {
		return whole, m.fill(buf[:whole], position)
	}
	element := make([]byte, m.size) // of which only a part is wanted, such as a record's field
	err = m.fill(element, position)
	return uint64(copy(buf, element[skipped:])), err
}

// held is a Memory of elements that an expression has made.
type held struct{ types.Bytes }

// Hold makes an array of packed numbers.
func Hold(dtype types.DType, shape []int64, data []byte) types.Numbers {
	return types.Numbers{DType: dtype, Strided: types.Strided{
		Memory: held{types.Bytes{Data: data}}, Element: elementOf(dtype), Shape: shape, Strides: types.Contiguous(dtype.Size, shape),
	}}
}

// Scalar makes an array with no axes. The number is cast as C would cast it.
func Scalar[T Wide](dtype types.DType, number T) types.Numbers {
	data := make([]byte, dtype.Size)
	Store(data, dtype, []T{number})
	return Hold(dtype, nil, data)
}

// First reads the element at the start of an array.
func First[T Wide](numbers types.Numbers) (T, error) {
	data, first := make([]byte, numbers.DType.Size), make([]T, 1)
	err := numbers.Memory.ReadMemory(data, numbers.Addr)
	Load(first, numbers.DType, data)
	return first[0], err
}

// IsTemporary reports whether an array's elements lie nowhere in the program.
func IsTemporary(view types.Strided) bool {
	switch view.Memory.(type) {
	case *computed, held:
		return true
	}
	return false
}

// elementOf has only a size. A language replaces it with a type that shows numbers in its own way.
func elementOf(dtype types.DType) types.Type {
	return types.Opaque{Layout: types.Layout{Label: dtype.String(), Bytes: dtype.Size}}
}

// elementwise broadcasts operands, and applies a loop to them. As in NumPy, the result is laid out
// as they are, so that a scan of it reads them in the order of memory.
func elementwise(dtype types.DType, apply loop, operands ...types.Numbers) (types.Numbers, error) {
	views := make([]types.Strided, len(operands))
	for i, operand := range operands {
		views[i] = operand.Strided
	}
	shape, err := BroadcastShape(views...)
	if err != nil {
		return types.Numbers{}, err
	}
	for i, view := range views {
		views[i] = broadcast(view, shape)
	}
	order, inverse := MemoryOrder(Axes(len(shape)), views...), make([]int, len(shape))
	for i, axis := range order {
		inverse[axis] = i
	}
	for i, view := range views {
		views[i] = Permute(view, order)
	}
	result, err := compute(elementOf(dtype), views[0].Shape, func(buf []byte, position int64) error {
		inputs := make([]block, len(views))
		for i, view := range views {
			scratch := types.Borrow(int64(uint64(len(buf)) / dtype.Size * operands[i].DType.Size))
			defer scratch.Return()
			if err := view.ReadPacked(scratch.Data, position); err != nil {
				return err
			}
			inputs[i] = block{operands[i].DType, scratch.Data}
		}
		apply(block{dtype, buf}, inputs)
		return nil
	}, views...)
	return types.Numbers{Strided: Permute(result, inverse), DType: dtype}, err
}
