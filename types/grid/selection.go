package grid

import (
	"cmp"
	"fmt"
	"slices"
)

// Selection is a part of an array. The zero Selection is all of it.
type Selection struct {
	// Fold splits the first axis into these lengths, as a flat buffer needs. One may be -1.
	Fold []int64 `json:"fold"`
	// Start holds the indexes of the first element taken, after folding.
	Start []int64 `json:"start"`
	// Axes are those along which more are taken, in the result's order.
	Axes []Run `json:"axes"`
}

// Run takes up to Count elements along an axis, Step apart. Zeros mean all, and 1.
type Run struct {
	Axis  int   `json:"axis"`
	Count int64 `json:"count"`
	Step  int64 `json:"step"`
}

// Select reads nothing.
func (a Array) Select(selection Selection) (Array, error) {
	a, err := a.folded(selection.Fold)
	if err != nil {
		return a, err
	}
	rank, start, runs := len(a.Shape), selection.Start, selection.Axes
	if start == nil {
		start = make([]int64, rank)
	}
	if len(start) != rank {
		return a, fmt.Errorf("start has %d indexes, but the array has %d axes", len(start), rank)
	}
	if runs == nil {
		for axis := range rank {
			runs = append(runs, Run{Axis: axis})
		}
	}
	part, taken := a, make([]bool, rank)
	part.Shape, part.Strides = []int64{}, nil
	for _, run := range runs {
		switch {
		case run.Axis < 0 || run.Axis >= rank:
			return a, fmt.Errorf("there is no axis %d: the array has %d", run.Axis, rank)
		case taken[run.Axis]:
			return a, fmt.Errorf("axis %d is named twice", run.Axis)
		case run.Count < 0 || run.Step < 0:
			return a, fmt.Errorf("count (%d) and step (%d) cannot be negative", run.Count, run.Step)
		}
		taken[run.Axis] = true
		step := min(max(run.Step, 1), longestAxis)
		left := (a.Shape[run.Axis] - start[run.Axis] + step - 1) / step
		part.Shape, part.Strides = append(part.Shape, min(left, cmp.Or(run.Count, left))), append(part.Strides, step*a.Strides[run.Axis])
	}
	for axis, i := range start {
		if i < 0 || i >= a.Shape[axis] && (i > 0 || !taken[axis]) { // an empty axis can be taken whole
			return a, fmt.Errorf("index %d is out of bounds for axis %d with size %d", i, axis, a.Shape[axis])
		}
		part.Addr += uint64(i * a.Strides[axis])
	}
	return part, nil
}

// mostAxes is NumPy's limit.
const mostAxes = 64

// folded leaves out what remains after the last whole row.
func (a Array) folded(fold []int64) (Array, error) {
	if len(fold) == 0 {
		return a, nil
	}
	if len(a.Shape)+len(fold)-1 > mostAxes {
		return a, fmt.Errorf("a folded array can have at most %d axes", mostAxes)
	}
	lengths, free, room := slices.Clone(fold), slices.Index(fold, -1), a.Len()
	for axis, length := range lengths {
		if axis != free && length < 1 {
			return a, fmt.Errorf("cannot fold into %v: the lengths must be positive, except for one -1", fold)
		} else if axis != free {
			room /= length
		}
	}
	if room == 0 {
		return a, fmt.Errorf("cannot fold into %v: the first axis has only %d items", fold, a.Len())
	}
	if free >= 0 {
		lengths[free] = room
	}
	strides, stride := make([]int64, len(lengths)), a.Strides[0]
	for axis := len(lengths) - 1; axis >= 0; axis-- {
		strides[axis], stride = stride, stride*lengths[axis]
	}
	a.Shape, a.Strides = append(lengths, a.Shape[1:]...), append(strides, a.Strides[1:]...)
	return a, nil
}
