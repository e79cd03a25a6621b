package python

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// Values on their way into NumPy's operations, and out again.

func isArrayLike(value types.Value) bool {
	_, isNumber := dtypeOf(value)
	return isNumber || isArray(value) || isListOrTuple(value)
}

func isListOrTuple(value types.Value) bool {
	class := classOf(value)
	return class == "list" || class == "tuple" || class == "range"
}

// fromNumbers makes a scalar of a result with no axes, as NumPy does.
func fromNumbers(numbers types.Numbers, err error) (types.Value, error) {
	if err != nil {
		return nil, err
	}
	if len(numbers.Shape) > 0 {
		return numba.ArrayOf(numbers), nil
	}
	return element(numba.ArrayOf(numbers).First()), nil
}

// toNumbers is np.asarray.
func (e *evaluator) toNumbers(value types.Value) (types.Numbers, error) {
	if numbers, ok := types.NumbersOf(value); ok {
		return numbers, nil
	}
	if dtype, ok := dtypeOf(value); ok {
		if n, isInt := integerIn(value); isInt && !n.IsInt64() {
			dtype = ndarray.Uint64
		}
		return scalarAs(dtype, value)
	}
	if array, ok := value.(numba.Array); ok {
		return types.Numbers{}, fmt.Errorf("TypeError: only arrays of numbers can be computed with, not one of %s", array.Element.Name())
	}
	if !isListOrTuple(value) {
		return types.Numbers{}, cmp.Or(expr.Available(value), fmt.Errorf("TypeError: a number or an array is needed, not '%s'", classOf(value)))
	}
	return e.stack(value)
}

// scalarAs refuses an integer that does not fit.
func scalarAs(dtype types.DType, value types.Value) (types.Numbers, error) {
	n, isInt := integerIn(value)
	if !isInt || !ndarray.IsInteger(dtype) {
		number, err := complexIn(value)
		return ndarray.Scalar(dtype, number), err
	}
	magnitude, room := n, int(8*dtype.Size)
	if dtype.Kind == types.KindSigned {
		room--
		if n.Sign() < 0 {
			magnitude, _ = integerIn(value)
			magnitude.Not(n)
		}
	}
	switch {
	case magnitude.Sign() < 0 || magnitude.BitLen() > room:
		return types.Numbers{}, fmt.Errorf("OverflowError: Python integer %s out of bounds for %v", show(value), dtype)
	case n.Sign() < 0:
		return ndarray.Scalar(dtype, n.Int64()), nil
	}
	return ndarray.Scalar(dtype, n.Uint64()), nil
}

// stack copies the items of a list into an array. A first pass finds the type that holds them all.
func (e *evaluator) stack(list types.Value) (types.Numbers, error) {
	if e.nesting++; e.nesting > ndarray.MaxRank {
		return types.Numbers{}, fmt.Errorf("ValueError: an array is limited to %d dimensions", ndarray.MaxRank)
	}
	defer func() { e.nesting-- }()
	items, err := itemsOf(list)
	if err != nil || items.Len() == 0 {
		return ndarray.Hold(ndarray.Float64, []int64{0}, nil), err
	}
	// The parts are kept for the second pass, and count as temporaries.
	const partSize = 256
	if err := e.Reserve(items.Len(), partSize); err != nil {
		return types.Numbers{}, err
	}
	var parts []types.Numbers
	dtype := ndarray.Bool
	if _, err := e.find(items.Len(), func(i int64) (bool, error) {
		part, err := e.toNumbers(items.Item(i))
		if parts, dtype = append(parts, part), ndarray.Promote(dtype, part.DType); err == nil && !slices.Equal(part.Shape, parts[0].Shape) {
			err = errors.New("ValueError: setting an array element with a sequence. The requested array has an inhomogeneous shape")
		}
		return false, err
	}); err != nil {
		return types.Numbers{}, err
	}
	return ndarray.Stack(dtype, parts)
}

// meet converts operands. One of Python's own numbers takes the type of the others.
func (e *evaluator) meet(values []types.Value, convertWeak func(types.DType, types.Value) (types.Numbers, error)) (operands []types.Numbers, err error) {
	operands = make([]types.Numbers, len(values))
	dtype := ndarray.Bool
	for i, value := range values {
		if !isPythonNumber(value) || len(values) == 1 {
			if operands[i], err = e.toNumbers(value); err != nil {
				return nil, err
			}
			dtype = ndarray.Promote(dtype, operands[i].DType)
		}
	}
	for i, value := range values {
		if weak, _ := dtypeOf(value); operands[i].Memory == nil {
			dtype = ndarray.PromoteWeak(dtype, weak)
		}
	}
	for i, value := range values {
		if operands[i].Memory == nil && err == nil {
			operands[i], err = convertWeak(dtype, value)
		}
	}
	return operands, err
}

// ufunc applies one of NumPy's element-wise functions.
func (e *evaluator) ufunc(name string, values ...types.Value) (types.Value, error) {
	operands, err := e.meet(values, func(dtype types.DType, value types.Value) (types.Numbers, error) {
		if name == "divide" && !ndarray.IsInexact(dtype) {
			dtype = ndarray.Float64
		}
		number, err := scalarAs(dtype, value)
		if n, isInt := integerIn(value); err != nil && isInt && ndarray.IsInteger(dtype) && ndarray.IsComparison(name) {
			return ndarray.Scalar(ndarray.Float64, math.Inf(n.Sign())), nil // beyond every element
		}
		return number, err
	})
	if err == nil && name == "power" {
		return e.raise(operands[0], operands[1], values)
	}
	if err != nil {
		return nil, err
	}
	return fromNumbers(ndarray.Apply(name, operands...))
}

// raise has NumPy's short cuts for an array to a constant power, which differ in types and in corners.
func (e *evaluator) raise(base, exponent types.Numbers, values []types.Value) (types.Value, error) {
	if isArray(values[0]) && isPythonNumber(values[1]) {
		switch text := show(values[1]); {
		case text == "2":
			return fromNumbers(ndarray.Apply("square", base))
		case text == "0.5" && ndarray.IsInexact(base.DType):
			return fromNumbers(ndarray.Apply("sqrt", base))
		}
	}
	result, err := ndarray.Apply("power", base, exponent)
	if err == nil && result.DType.Kind == types.KindSigned && exponent.DType.Kind == types.KindSigned && result.Count() > 0 {
		var hasNegative bool
		if _, hasNegative, err = e.FirstOutside(exponent, 0, math.MaxInt64); hasNegative {
			err = errors.New("ValueError: Integers to negative integer powers are not allowed")
		}
	}
	return fromNumbers(result, err)
}
