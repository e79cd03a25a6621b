package clc

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// operation is an operator, a conversion or a built-in function: whatever makes a number of others.
type operation struct {
	// name is that of an operator or a function, if it is one.
	name    string
	compute func([]vectors.Number) (vectors.Number, error)
	// result, if set, is the program's own name for the result's type.
	result types.Type
}

// apply works on each element if any operand is a slice.
func (e *evaluator) apply(op operation, operands ...types.Value) (types.Value, error) {
	if hasSlice(operands...) {
		return op.onEach(operands)
	}
	value, err := op.once(operands)
	if e.isUnevaluated && isUndefined(err) {
		return value, nil
	}
	return value, err
}

// once gives a value of the right type even with an error, if that says that the value is undefined.
func (op operation) once(operands []types.Value) (_ types.Value, err error) {
	numbers := make([]vectors.Number, len(operands))
	for i, operand := range operands {
		if numbers[i], err = vectors.NumberOf(operand); err != nil {
			return nil, err
		}
	}
	result, err := op.compute(numbers)
	if err != nil && !isUndefined(err) {
		return nil, err
	}
	return op.typeOf(result).At(result.Memory(), 0), err
}

func (op operation) typeOf(result vectors.Number) types.Type {
	if op.result != nil {
		return op.result
	}
	return result.Type(len(result.Lanes))
}

// onEach gives a slice whose elements are computed as they are read.
func (op operation) onEach(operands []types.Value) (types.Value, error) {
	samples := make([]vectors.Number, len(operands))
	views := make([]*types.Strided, len(operands))
	length := int64(-1)
	for i, operand := range operands {
		if _, isPointer := pointerIn(operand); isPointer {
			return nil, fmt.Errorf("a slice and a %s cannot be mixed: slice both", operand.TypeName())
		}
		if slice, ok := operand.(c.Slice); ok {
			if length >= 0 && slice.Len() != length {
				return nil, fmt.Errorf("slices of %d and %d elements cannot be mixed", length, slice.Len())
			}
			if _, _, ok := Arithmetic(slice.Element); !ok {
				return nil, fmt.Errorf("only numbers and vectors can be computed with, not a slice of %s", slice.Element.Name())
			}
			length, views[i], operand = slice.Len(), &slice.Strided, zeroOf(slice.Element)
		}
		var err error
		if samples[i], err = vectors.NumberOf(operand); err != nil {
			return nil, err
		}
	}
	result, err := op.compute(samples)
	if err != nil && !isUndefined(err) {
		return nil, err
	}
	view, err := elementwise{op, samples, views, length}.view(result)
	return c.Slice{Strided: view}, err
}
