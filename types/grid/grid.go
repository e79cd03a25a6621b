// Package grid reads an array as a viewer does: a window of cells, a sample, a histogram, a search.
//
// A Selection turns an Array into a smaller one without reading it. Everything else reads all of the
// Array that it is given.
package grid

import (
	"errors"
	"fmt"
	"math"

	"github.com/dap-numba/dap-numba/types"
)

// Array is a view of numbers or, if its DType is zero, of records or of items that can only be shown as text.
type Array struct{ types.Numbers }

// IsNumeric reports whether the array can be measured and drawn.
func (a Array) IsNumeric() bool { return a.DType.Size > 0 }

// ErrNotNumeric refuses what only numbers allow.
var ErrNotNumeric = errors.New("the array's items are not numbers: choose a field of them, or show or save them as text")

// longestAxis is the last whole number that JSON's readers keep exactly.
const longestAxis = 1 << 53

// Of fails for a value that is no array.
func Of(value types.Value) (Array, error) {
	if unavailable, ok := value.(types.Unavailable); ok {
		return Array{}, errors.New("it is unavailable: " + unavailable.Reason)
	}
	numbers, ok := types.NumbersOf(value)
	if !ok {
		numbers = types.Numbers{}
		numbers.Strided, ok = recordsOf(value)
	}
	if !ok {
		if numbers = itemsOf(value); len(numbers.Shape) == 0 {
			return Array{}, fmt.Errorf("its type is %s, which is not an array or a buffer of known length", value.TypeName())
		}
	}
	if err := checkShape(numbers.Shape); err != nil {
		return Array{}, err
	}
	return Array{numbers}, nil
}

func checkShape(shape []int64) error {
	count := 1.0
	for _, length := range shape {
		if count *= float64(length); length < 0 || length > longestAxis || count >= math.MaxInt64/16 {
			return fmt.Errorf("its shape, %v, is past the limit of 2^53 along an axis and 2^59 in all", shape)
		}
	}
	return nil
}

// itemsOf views nested arrays of anything. An item's address is its position in C order.
func itemsOf(whole types.Value) types.Numbers {
	var shape []int64
	for value := whole; ; {
		rows, isSequence := value.(types.Sequence)
		if _, isArray := value.(types.Numeric); !isArray || !isSequence {
			break
		}
		if shape = append(shape, rows.Len()); rows.Len() == 0 {
			break
		}
		value = rows.Item(0)
	}
	element := item{types.Layout{Bytes: 1}, whole, types.Strided{Shape: shape}}
	return types.Numbers{Strided: types.Strided{Element: element, Shape: shape, Strides: types.Contiguous(1, shape)}}
}

type item struct {
	types.Layout
	whole types.Value
	order types.Strided
}

func (t item) At(_ types.Memory, position uint64) types.Value {
	value := t.whole
	for _, i := range t.order.Unravel(int64(position)) {
		if rows, ok := value.(types.Sequence); ok && i < rows.Len() {
			value = rows.Item(i)
		}
	}
	return value
}
