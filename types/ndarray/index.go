package ndarray

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// Key is what stands between two commas of an index: one of the types below.
type Key interface{ axes() int }

type (
	// Position picks one index of an axis, counting from the end if it is negative.
	Position int64
	// Slice is start:stop:step. A nil is a part that was left out.
	Slice struct{ Start, Stop, Step *int64 }
	// NewAxis is None.
	NewAxis struct{}
	// Ellipsis stands for the axes that no other key takes.
	Ellipsis struct{}
	// Positions is an array of integers, with a way to search it for one that is out of bounds.
	Positions struct {
		types.Numbers
		FirstOutside func(numbers types.Numbers, least, greatest int64) (stray int64, ok bool, err error)
	}
	// Mask is an array of bools, given by its shape and the positions, in C order, at which it is true.
	Mask struct {
		Shape []int64
		True  types.Numbers
	}
)

func (Position) axes() int  { return 1 }
func (Slice) axes() int     { return 1 }
func (NewAxis) axes() int   { return 0 }
func (Ellipsis) axes() int  { return 0 }
func (Positions) axes() int { return 1 }
func (m Mask) axes() int    { return len(m.Shape) }

// Within applies a slice to a length.
func (s Slice) Within(length int64) (start, count, step int64, err error) {
	if step = 1; s.Step != nil {
		step = max(*s.Step, -length-1)
	}
	if step == 0 {
		return 0, 0, 0, errors.New("ValueError: slice step cannot be zero")
	}
	lowest, highest := int64(0), length
	start, stop := lowest, highest
	if step < 0 {
		lowest, highest = -1, length-1
		start, stop = highest, lowest
	}
	clamp := func(bound *int64, fallback int64) int64 {
		switch {
		case bound == nil:
			return fallback
		case *bound < 0:
			return max(*bound+length, lowest)
		}
		return min(*bound, highest)
	}
	start, stop = clamp(s.Start, start), clamp(s.Stop, stop)
	switch {
	case step > 0 && start < stop:
		return start, (stop-start-1)/step + 1, step, nil
	case step < 0 && start > stop:
		return start, (start-stop-1)/-step + 1, step, nil
	}
	return 0, 0, 1, nil
}

// indexer applies keys to a view, from the left.
type indexer struct {
	source, result types.Strided
	axis           int // the next of the source's
	// offsets has the distances in bytes that each array among the keys picks.
	offsets []types.Numbers
	// unchecked has the arrays of positions, by axis.
	unchecked map[int]Positions
}

// Index applies keys as NumPy does.
func Index(view types.Strided, keys []Key) (types.Strided, error) {
	spare := len(view.Shape)
	for _, key := range keys {
		spare -= key.axes()
	}
	isEllipsis := func(key Key) bool { _, ok := key.(Ellipsis); return ok }
	switch first := slices.IndexFunc(keys, isEllipsis); {
	case first < 0:
		keys = append(slices.Clip(keys), Ellipsis{})
	case slices.ContainsFunc(keys[first+1:], isEllipsis):
		return view, errors.New("IndexError: an index can only have a single ellipsis ('...')")
	}
	if spare < 0 {
		return view, fmt.Errorf("IndexError: too many indices for array: array is %d-dimensional, but %d were indexed", len(view.Shape), len(view.Shape)-spare)
	}
	if err := checkMasks(view.Shape, keys, spare); err != nil {
		return view, err
	}
	x := indexer{source: view, result: view, unchecked: map[int]Positions{}}
	x.result.Shape, x.result.Strides = nil, nil
	// The axes of the arrays take the place of the keys that pick, if those are adjacent. Otherwise they come first.
	place, lastPicker := 0, -1
	for i, key := range keys {
		if err := x.apply(key, spare); err != nil {
			return view, err
		}
		switch key.(type) {
		case Position, Positions, Mask:
			if lastPicker < 0 {
				place = len(x.result.Shape)
			} else if lastPicker != i-1 {
				place = 0
			}
			lastPicker = i
		}
	}
	if x.offsets == nil {
		return x.result, checkShape(x.result.Shape, 1)
	}
	if err := x.checkArrays(); err != nil {
		return view, err
	}
	return gather(x.result, x.offsets, place)
}

func (x *indexer) keep(length, stride int64) {
	x.result.Shape, x.result.Strides = append(x.result.Shape, length), append(x.result.Strides, stride)
}

func (x *indexer) outOfBounds(i int64, axis int) error {
	return fmt.Errorf("IndexError: index %d is out of bounds for axis %d with size %d", i, axis, x.source.Shape[axis])
}

// checkArrays comes last, as in NumPy, which lets any position pass if together the arrays pick nothing.
func (x *indexer) checkArrays() error {
	var views []types.Strided
	var shapes []string
	for _, part := range x.offsets {
		views, shapes = append(views, part.Strided), append(shapes, ShapeText(part.Shape))
	}
	shape, err := BroadcastShape(views...)
	if err != nil {
		return fmt.Errorf("IndexError: shape mismatch: indexing arrays could not be broadcast together with shapes %s", strings.Join(shapes, " "))
	}
	for axis, length := range x.source.Shape {
		if key, ok := x.unchecked[axis]; ok && !slices.Contains(shape, 0) {
			if stray, ok, err := key.FirstOutside(key.Numbers, -length, length-1); ok || err != nil {
				return cmp.Or(err, x.outOfBounds(stray, axis))
			}
		}
	}
	return nil
}

func (x *indexer) apply(key Key, spare int) (err error) {
	shape, strides := x.source.Shape[x.axis:], x.source.Strides[x.axis:]
	offsetOf := func(i int64) int64 { return (i + oneIf(i < 0)*shape[0]) * strides[0] }
	switch key := key.(type) {
	case NewAxis:
		x.keep(1, 0)
	case Ellipsis:
		for axis := range spare {
			x.keep(shape[axis], strides[axis])
		}
		x.axis += spare
	case Position:
		if int64(key) < -shape[0] || int64(key) >= shape[0] {
			return x.outOfBounds(int64(key), x.axis)
		}
		x.result.Addr += uint64(offsetOf(int64(key)))
	case Slice:
		var start, count, step int64
		start, count, step, err = key.Within(shape[0])
		x.result.Addr += uint64(start * strides[0])
		x.keep(count, step*strides[0])
	case Positions:
		x.unchecked[x.axis] = key
		err = x.pick(key.Numbers, offsetOf)
	case Mask:
		err = x.mask(key, shape, strides)
	}
	x.axis += key.axes()
	return err
}

func (x *indexer) pick(indexes types.Numbers, offsetOf func(int64) int64) error {
	offsets, err := MapIntegers(indexes, offsetOf)
	x.offsets = append(x.offsets, offsets)
	return err
}

func (x *indexer) mask(key Mask, shape, strides []int64) error {
	return x.pick(key.True, func(position int64) (offset int64) {
		for axis := len(key.Shape) - 1; axis > 0; axis-- {
			position, offset = position/shape[axis], offset+position%shape[axis]*strides[axis]
		}
		if len(key.Shape) > 0 {
			offset += position * strides[0]
		}
		return offset
	})
}

func checkMasks(shape []int64, keys []Key, spare int) error {
	axis := 0
	for _, key := range keys {
		mask, _ := key.(Mask)
		for i, length := range mask.Shape {
			if length != shape[axis+i] && length != 0 {
				return fmt.Errorf("IndexError: boolean index did not match indexed array along axis %d; "+
					"size of axis is %d but size of corresponding boolean axis is %d", axis+i, shape[axis+i], length)
			}
		}
		if _, isEllipsis := key.(Ellipsis); isEllipsis {
			axis += spare
		}
		axis += key.axes()
	}
	return nil
}
