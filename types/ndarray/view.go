// Package ndarray gives strided views the operations of NumPy.
//
// Nothing here reads an element. A slice or a transpose is another view of the same memory. The
// result of an element-wise operation, or of an index array, is a view of a Memory that works out
// its elements when they are read. So both show, slice and scan like any array of the program's.
package ndarray

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// MaxRank is NumPy's limit.
const MaxRank = 64

// Product multiplies a shape by a factor. It fails on a negative length or an overflow.
func Product(shape []int64, factor int64) (int64, bool) {
	if slices.ContainsFunc(shape, func(length int64) bool { return length < 0 }) {
		return 0, false
	}
	if slices.Contains(shape, 0) {
		return 0, true
	}
	for _, length := range shape {
		high, low := bits.Mul64(uint64(factor), uint64(length))
		if high != 0 || low > math.MaxInt64 {
			return 0, false
		}
		factor = int64(low)
	}
	return factor, true
}

func checkShape(shape []int64, size uint64) error {
	if len(shape) > MaxRank {
		return fmt.Errorf("IndexError: number of dimensions must be within [0, %d]", MaxRank)
	}
	if _, ok := Product(shape, max(int64(size), 1)); !ok {
		return errors.New("ValueError: array is too big")
	}
	return nil
}

// ShapeText writes a shape as NumPy's errors do.
func ShapeText(shape []int64) string {
	lengths := make([]string, len(shape))
	for axis, length := range shape {
		lengths[axis] = strconv.FormatInt(length, 10)
	}
	if len(shape) == 1 {
		lengths = append(lengths, "")
	}
	return "(" + strings.Join(lengths, ",") + ")"
}

// Permute puts axis order[i] in place i. An axis that is left out stays at index 0.
func Permute(view types.Strided, order []int) types.Strided {
	shape, strides := make([]int64, len(order)), make([]int64, len(order))
	for i, axis := range order {
		shape[i], strides[i] = view.Shape[axis], view.Strides[axis]
	}
	view.Shape, view.Strides = shape, strides
	return view
}

// Axes gives the numbers below a rank.
func Axes(rank int) []int {
	axes := make([]int, rank)
	for axis := range axes {
		axes[axis] = axis
	}
	return axes
}

// Transpose reverses the axes.
func Transpose(view types.Strided) types.Strided {
	order := Axes(len(view.Shape))
	slices.Reverse(order)
	return Permute(view, order)
}

// MemoryOrder sorts some axes by their strides, the widest first. Where views of the same shape
// disagree, the order is kept. Only the axes along which a view moves count.
func MemoryOrder(axes []int, views ...types.Strided) []int {
	order := slices.Clone(axes)
	for i := 1; i < len(order); i++ {
		axis, place := order[i], i
		for j := i - 1; j >= 0; j-- {
			wider, narrower := compareStrides(axis, order[j], views)
			if narrower {
				break
			}
			if wider {
				place = j
			}
		}
		copy(order[place+1:i+1], order[place:i])
		order[place] = axis
	}
	return order
}

func compareStrides(axis, other int, views []types.Strided) (wider, narrower bool) {
	for _, view := range views {
		if own, others := Reach(view, axis), Reach(view, other); own != 0 && others != 0 {
			wider, narrower = wider || own > others, narrower || own <= others
		}
	}
	return wider, narrower
}

// Reach is the distance between neighbours on an axis, or 0 if it has none.
func Reach(view types.Strided, axis int) int64 {
	if view.Shape[axis] < 2 {
		return 0
	}
	return max(view.Strides[axis], -view.Strides[axis])
}

// BroadcastShape gives the shape to which some views stretch.
func BroadcastShape(views ...types.Strided) (shape []int64, err error) {
	var texts []string
	fits := true
	for _, view := range views {
		texts = append(texts, ShapeText(view.Shape))
		for len(shape) < len(view.Shape) {
			shape = slices.Insert(shape, 0, 1)
		}
		for i, length := range view.Shape {
			common := &shape[len(shape)-len(view.Shape)+i]
			if *common == 1 {
				*common = length
			}
			fits = fits && (length == 1 || length == *common)
		}
	}
	if !fits {
		err = fmt.Errorf("ValueError: operands could not be broadcast together with shapes %s", strings.Join(texts, " "))
	}
	return shape, cmp.Or(err, checkShape(shape, Complex128.Size))
}

// broadcast stretches a view to a shape that BroadcastShape gave.
func broadcast(view types.Strided, shape []int64) types.Strided {
	strides := make([]int64, len(shape))
	for i, length := range view.Shape {
		if length != 1 {
			strides[len(shape)-len(view.Shape)+i] = view.Strides[i]
		}
	}
	view.Shape, view.Strides = shape, strides
	return view
}

// Reshape gives the same elements, in C order, another shape. One length may be -1.
func Reshape(view types.Strided, shape []int64) (types.Strided, error) {
	wanted := slices.Clone(shape)
	if open := slices.Index(shape, -1); open >= 0 {
		if rest, ok := Product(slices.Delete(slices.Clone(shape), open, open+1), 1); ok && rest > 0 {
			wanted[open] = view.Count() / rest
		}
	}
	if count, ok := Product(wanted, 1); !ok || count != view.Count() {
		return view, fmt.Errorf("ValueError: cannot reshape array of size %d into shape %s", view.Count(), ShapeText(shape))
	}
	if !IsContiguous(view) {
		return compute(view.Element, wanted, view.ReadPacked, view)
	}
	view.Shape, view.Strides = wanted, types.Contiguous(view.Element.Size(), wanted)
	return view, checkShape(wanted, 1)
}

// IsContiguous reports whether the elements are adjacent, in C order.
func IsContiguous(view types.Strided) bool {
	for axis, stride := range types.Contiguous(view.Element.Size(), view.Shape) {
		if view.Shape[axis] != 1 && view.Strides[axis] != stride {
			return slices.Contains(view.Shape, 0)
		}
	}
	return true
}
