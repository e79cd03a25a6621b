package python

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

func makeNumpyFunctions() map[string]function {
	functions := map[string]function{
		"where":         {signature: "condition x? y?", call: where},
		"nonzero":       ofOne(nonzero),
		"flatnonzero":   ofNumbers(func(e *evaluator, a types.Numbers) (types.Numbers, error) { return e.Nonzero(a) }),
		"argwhere":      ofNumbers(argwhere),
		"unravel_index": {signature: "indices shape", call: unravelIndex},
		"isclose":       {signature: "a b rtol? atol? equal_nan?", call: isClose},
		"allclose":      {signature: "a b rtol? atol? equal_nan?", call: allClose},
		"array":         ofOne(toArray),
		"asarray":       ofOne(toArray),
		"real":          ofNumbers(func(_ *evaluator, a types.Numbers) (types.Numbers, error) { return ndarray.Part(a, false), nil }),
		"imag":          ofNumbers(func(_ *evaluator, a types.Numbers) (types.Numbers, error) { return ndarray.Part(a, true), nil }),
	}
	for name, ufunc := range map[string]string{
		"isnan": "isnan", "isinf": "isinf", "isfinite": "isfinite", "sqrt": "sqrt", "abs": "absolute", "absolute": "absolute", "conj": "conjugate",
		"exp": "exp", "log": "log", "log10": "log10", "sin": "sin", "cos": "cos",
	} {
		functions[name] = ofOne(func(e *evaluator, x types.Value) (types.Value, error) { return e.ufunc(ufunc, x) })
	}
	for _, dtype := range ndarray.DTypes() {
		functions[dtype.String()] = ofOne(func(e *evaluator, x types.Value) (types.Value, error) {
			if _, isInt := integerIn(x); isInt && isPythonNumber(x) {
				return fromNumbers(scalarAs(dtype, x))
			}
			return fromNumbers(e.cast(x, dtype))
		})
	}
	maps.Copy(functions, reductions())
	return named(functions)
}

func makeArrayMethods() map[string]function {
	methods := named(map[string]function{
		"astype":    {signature: "self dtype", call: asType},
		"reshape":   {signature: "self *rest", call: reshape},
		"transpose": {signature: "self *rest", call: transpose},
		"ravel": ofOne(func(e *evaluator, a types.Value) (types.Value, error) {
			return reshape(e, []types.Value{a, newSequence([]types.Value{newInt64(-1)}, true)})
		}),
	})
	for _, name := range strings.Fields("sum mean std var min max argmin argmax any all nonzero conj") {
		methods[name] = numpyFunctions()[name]
	}
	return methods
}

func ofNumbers(call func(*evaluator, types.Numbers) (types.Numbers, error)) function {
	return ofOne(func(e *evaluator, x types.Value) (types.Value, error) {
		numbers, err := e.toNumbers(x)
		if err != nil {
			return nil, err
		}
		return fromNumbers(call(e, numbers))
	})
}

func toArray(e *evaluator, x types.Value) (types.Value, error) {
	if isArray(x) {
		return x, nil
	}
	numbers, err := e.toNumbers(x)
	if err != nil {
		return nil, err
	}
	return numba.ArrayOf(numbers), nil
}

func (e *evaluator) cast(value types.Value, dtype types.DType) (types.Numbers, error) {
	numbers, err := e.toNumbers(value)
	if err != nil {
		return numbers, err
	}
	return ndarray.Cast(numbers, dtype)
}

// asType takes np.float32, float, "float32" or another array's dtype.
func asType(e *evaluator, arguments []types.Value) (types.Value, error) {
	name := numba.Str(arguments[1], types.RowWidth)
	if f, ok := arguments[1].(function); ok {
		name = f.name
	}
	name = cmp.Or(map[string]string{"int": "int64", "float": "float64"}[name], name)
	for _, dtype := range ndarray.DTypes() {
		if dtype.String() != name {
			continue
		}
		numbers, err := e.cast(arguments[0], dtype)
		if err == nil && isArray(arguments[0]) {
			return numba.ArrayOf(numbers), nil
		}
		return fromNumbers(numbers, err)
	}
	return nil, fmt.Errorf("TypeError: data type '%s' not understood", name)
}

// integersIn takes an integer, or a tuple of them.
func integersIn(value types.Value) (numbers []int64, err error) {
	items, ok := numba.Items(value)
	if !ok || !isListOrTuple(value) {
		items, _ = numba.Items(newSequence([]types.Value{value}, true))
	}
	if items.Len() > ndarray.MaxRank {
		return nil, fmt.Errorf("ValueError: an array is limited to %d dimensions", ndarray.MaxRank)
	}
	for i := range items.Len() {
		number, ok := positionIn(items.Item(i))
		if !ok || classOf(items.Item(i)) == "bool" {
			return nil, fmt.Errorf("TypeError: '%s' object cannot be interpreted as an integer", classOf(items.Item(i)))
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// rearranging gives a method's array, and its integers, which may also come in one tuple.
func (e *evaluator) rearranging(arguments []types.Value) (array numba.Array, numbers []int64, err error) {
	value, err := toArray(e, arguments[0])
	if err != nil {
		return array, nil, err
	}
	rest := arguments[1]
	if items, _ := numba.Items(rest); items.Len() == 1 {
		rest = items.Item(0)
	}
	numbers, err = integersIn(rest)
	return value.(numba.Array), numbers, err
}

func reshape(e *evaluator, arguments []types.Value) (types.Value, error) {
	array, shape, err := e.rearranging(arguments)
	if err != nil {
		return nil, err
	}
	view, err := ndarray.Reshape(array.Strided, shape)
	return array.View(view), err
}

func transpose(e *evaluator, arguments []types.Value) (types.Value, error) {
	array, order, err := e.rearranging(arguments)
	switch {
	case err != nil:
		return nil, err
	case order == nil:
		return array.View(ndarray.Transpose(array.Strided)), nil
	case len(order) != len(array.Shape):
		return nil, errors.New("ValueError: axes don't match array")
	}
	axes, err := checkAxes(order, len(order))
	if err != nil {
		return nil, err
	}
	return array.View(ndarray.Permute(array.Strided, axes)), nil
}

func where(e *evaluator, arguments []types.Value) (types.Value, error) {
	switch x, y := arguments[1], arguments[2]; {
	case isNone(x) && isNone(y):
		return nonzero(e, arguments[0])
	case isNone(x) || isNone(y):
		return nil, errors.New("ValueError: either both or neither of x and y should be given")
	}
	condition, err := e.toNumbers(arguments[0])
	if err != nil {
		return nil, err
	}
	choices, err := e.meet(arguments[1:], scalarAs)
	if err != nil {
		return nil, err
	}
	result, err := ndarray.Where(condition, choices[0], choices[1])
	if err != nil {
		return nil, err
	}
	return numba.ArrayOf(result), nil
}

// unravel gives the indexes on each axis of some positions.
func unravel(positions types.Numbers, shape []int64) (indexes []types.Numbers, err error) {
	indexes = make([]types.Numbers, len(shape))
	for axis, stride := range types.Contiguous(1, shape) {
		if indexes[axis], err = ndarray.MapIntegers(positions, func(i int64) int64 { return i / stride % shape[axis] }); err != nil {
			return nil, err
		}
	}
	return indexes, nil
}

func tupleOf(arrays []types.Numbers, err error) (types.Value, error) {
	items := make([]types.Value, len(arrays))
	for i, numbers := range arrays {
		item, _ := fromNumbers(numbers, nil)
		items[i] = plain(item)
	}
	return newSequence(items, true), err
}

func (e *evaluator) nonzeroIndexes(numbers types.Numbers) ([]types.Numbers, error) {
	if len(numbers.Shape) == 0 {
		return nil, errors.New("ValueError: Calling nonzero on 0d arrays is not allowed")
	}
	positions, err := e.Nonzero(numbers)
	if err != nil {
		return nil, err
	}
	return unravel(positions, numbers.Shape)
}

func nonzero(e *evaluator, x types.Value) (types.Value, error) {
	numbers, err := e.toNumbers(x)
	if err != nil {
		return nil, err
	}
	return tupleOf(e.nonzeroIndexes(numbers))
}

func argwhere(e *evaluator, numbers types.Numbers) (types.Numbers, error) {
	indexes, err := e.nonzeroIndexes(numbers)
	if err != nil {
		return numbers, err
	}
	stacked, err := ndarray.Stack(ndarray.Int64, indexes)
	stacked.Strided = ndarray.Transpose(stacked.Strided)
	return stacked, err
}

func unravelIndex(e *evaluator, arguments []types.Value) (types.Value, error) {
	positions, err := e.toNumbers(arguments[0])
	shape, shapeErr := integersIn(arguments[1])
	if err = cmp.Or(err, shapeErr); err != nil {
		return nil, err
	}
	if !ndarray.IsInteger(positions.DType) {
		return nil, errors.New("TypeError: only int indices permitted")
	}
	size, ok := ndarray.Product(shape, 1)
	if !ok {
		return nil, errors.New("ValueError: the shape has a negative length, or too many elements")
	}
	if stray, ok, err := e.FirstOutside(positions, 0, size-1); ok || err != nil {
		return nil, cmp.Or(err, fmt.Errorf("ValueError: index %d is out of bounds for array with size %d", stray, size))
	}
	return tupleOf(unravel(positions, shape))
}

func floatOr(value types.Value, fallback float64) (float64, error) {
	if isNone(value) {
		return fallback, nil
	}
	return floatIn(value)
}

func isClose(e *evaluator, arguments []types.Value) (types.Value, error) {
	operands, err := e.meet(arguments[:2], func(dtype types.DType, value types.Value) (types.Numbers, error) {
		return scalarAs(ndarray.PromoteWeak(dtype, ndarray.Float64), value)
	})
	rtol, rtolErr := floatOr(arguments[2], 1e-5)
	atol, atolErr := floatOr(arguments[3], 1e-8)
	equalNaN, truthErr := truth(arguments[4])
	if err = cmp.Or(err, rtolErr, atolErr, truthErr); err != nil {
		return nil, err
	}
	return fromNumbers(ndarray.IsClose(operands[0], operands[1], rtol, atol, equalNaN))
}

func allClose(e *evaluator, arguments []types.Value) (types.Value, error) {
	result, err := isClose(e, arguments)
	if err == nil {
		result, err = e.invoke(numpyFunctions()["all"], result)
	}
	return plain(result), err
}
