package grid

import (
	"cmp"
	"context"
	"slices"
)

const (
	// blockLength is how many elements are read between looks at the context.
	blockLength = 1 << 18
	// transposedBytes replaces it for an array stored in another order. A block is then a short run
	// from each of many columns, and each run costs a system call.
	transposedBytes = 32 << 20
)

// Work is how a long read is cancelled, and tells how far it is.
type Work struct {
	Context  context.Context
	Progress func(done float64)
}

// part is a share of the work's progress.
func (w Work) part(from, to float64) Work {
	return Work{w.Context, func(done float64) { w.Progress(from + done*(to-from)) }}
}

// Scan visits the bytes of numbers or records in C order, a block of whole elements at a time.
func (a Array) Scan(work Work, visit func(data []byte) error) error {
	return a.scanRange(work, 0, a.Count(), visit)
}

func (a Array) scanRange(work Work, from, to int64, visit func(data []byte) error) error {
	if from >= to {
		return nil
	}
	size := a.elementSize()
	most := max(min(blockLength, transposedBytes/size), 1) // a record may be large
	if _, order := a.inMemoryOrder(); !slices.IsSorted(order) {
		most = max(transposedBytes/max(size, 4), 1)
	}
	a.Shape, a.Strides = slices.Concat([]int64{1}, a.Shape), slices.Concat([]int64{0}, a.Strides)
	// A block is some whole rows along one axis.
	axis, row := len(a.Shape)-1, int64(1)
	for ; axis > 0 && row*a.Shape[axis] <= most; axis-- {
		row *= a.Shape[axis]
	}
	var reader blockReader
	for position := from - from%row; position < to; {
		block, indexes := a, a.Unravel(position)
		for i, index := range indexes {
			block.Addr += uint64(index * a.Strides[i])
		}
		block.Shape, block.Strides = slices.Clone(a.Shape[axis:]), a.Strides[axis:]
		block.Shape[0] = min(most/row, a.Shape[axis]-indexes[axis])
		data, err := reader.read(block)
		if err != nil {
			return err
		}
		data = data[max(from-position, 0)*size : min(to-position, block.Count())*size]
		for part := range slices.Chunk(data, int(blockLength*size)) {
			if err := cmp.Or(work.Context.Err(), visit(part)); err != nil {
				return err
			}
		}
		position += block.Count()
		work.Progress(float64(min(position, to)-from) / float64(to-from))
	}
	return nil
}

func (a Array) elementSize() int64 { return int64(cmp.Or(a.DType.Size, a.Element.Size())) }

// inMemoryOrder puts the axis with the shortest stride last. Axis i of the result was order[i].
func (a Array) inMemoryOrder() (sorted Array, order []int) {
	for axis, length := range a.Shape {
		if length != 1 {
			order = append(order, axis)
		}
	}
	reach := func(axis int) int64 { return max(a.Strides[axis], -a.Strides[axis]) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(reach(j), reach(i)) })
	sorted = a
	sorted.Shape, sorted.Strides = nil, nil
	for _, axis := range order {
		sorted.Shape, sorted.Strides = append(sorted.Shape, a.Shape[axis]), append(sorted.Strides, a.Strides[axis])
	}
	return sorted, order
}

// blockReader reads in memory's order and then transposes, or a Fortran array would cost a system
// call for each element.
type blockReader struct{ stored, ordered []byte }

func (r *blockReader) read(block Array) ([]byte, error) {
	size := block.elementSize()
	length := int(block.Count() * size)
	sorted, order := block.inMemoryOrder()
	r.stored = slices.Grow(r.stored[:0], length)[:length]
	if err := sorted.ReadPacked(r.stored, 0); err != nil || slices.IsSorted(order) {
		return r.stored, err
	}
	strides := make([]int64, len(block.Shape)) // within stored
	for i, stride := len(order)-1, size; i >= 0; i-- {
		strides[order[i]], stride = stride, stride*sorted.Shape[i]
	}
	r.ordered = appendOrdered(slices.Grow(r.ordered[:0], length), r.stored, size, block.Shape, strides)
	return r.ordered, nil
}

func appendOrdered(out, stored []byte, size int64, shape, strides []int64) []byte {
	for i := range shape[0] {
		if from := stored[i*strides[0]:]; len(shape) == 1 {
			out = append(out, from[:size]...)
		} else {
			out = appendOrdered(out, from, size, shape[1:], strides[1:])
		}
	}
	return out
}
