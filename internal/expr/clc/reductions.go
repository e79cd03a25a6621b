package clc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/stats"
	"github.com/dap-numba/dap-numba/vectors"
)

type reducer func(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error)

// reducers are NumPy's, with its types. They take in every lane of every element.
var reducers = map[string]reducer{
	"sum": (*stats.Scanner).Sum, "mean": (*stats.Scanner).Mean, "var": variance, "std": deviation,
	"any": (*stats.Scanner).Any, "all": (*stats.Scanner).All,
	"min": extreme(stats.Extreme{}), "argmin": extreme(stats.Extreme{Position: true}),
	"max": extreme(stats.Extreme{Greatest: true}), "argmax": extreme(stats.Extreme{Greatest: true, Position: true}),
}

func reducerNames() []string { return slices.Sorted(maps.Keys(reducers)) }

func extreme(which stats.Extreme) reducer {
	return func(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error) {
		return s.Extreme(which, numbers, axes)
	}
}

func variance(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error) {
	return s.Variance(numbers, axes, 0)
}

func deviation(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error) {
	squared, err := variance(s, numbers, axes)
	if err != nil {
		return squared, err
	}
	return ndarray.Apply("sqrt", squared)
}

func (e *evaluator) reduction(node Reduction) (types.Value, error) {
	owner, err := e.operand(node.Owner)
	if err != nil {
		return nil, err
	}
	return e.reduce(node.Name, owner)
}

// reduce takes a slice, or all of an array or a buffer.
func (e *evaluator) reduce(name string, owner types.Value) (types.Value, error) {
	reduce, ok := reducers[name]
	if !ok {
		return nil, fmt.Errorf("there is no method %s: a slice has %s", name, strings.Join(reducerNames(), ", "))
	}
	whole, err := e.sliceOf(owner, nil, nil, 1)
	if err != nil {
		return nil, err
	}
	slice := whole.(c.Slice)
	if e.isUnevaluated {
		slice.Shape = []int64{1}
	}
	numbers, ok := slice.Numbers()
	switch {
	case !ok:
		return nil, fmt.Errorf("%s needs numbers, not a slice of %s", name, slice.Element.Name())
	case len(numbers.Shape) > 1 && strings.HasPrefix(name, "arg"):
		return nil, fmt.Errorf("%s needs one number in each element, not %s", name, slice.Element.Name())
	}
	result, err := reduce(e.scanner, numbers, ndarray.Axes(len(numbers.Shape)))
	if err != nil {
		return nil, err
	}
	bits, err := types.ReadUint(result.Memory, result.Addr, result.DType.Size)
	return vectors.Integer(scalarOf(result.DType), bits).Value(), err
}

func scalarOf(dtype types.DType) vectors.Scalar {
	switch dtype.Kind {
	case types.KindBool:
		return vectors.Bool
	case types.KindFloat:
		return vectors.Scalar{Class: vectors.Floating, Size: dtype.Size}
	case types.KindSigned:
		return vectors.Scalar{Class: vectors.Signed, Size: dtype.Size}
	}
	return vectors.Scalar{Class: vectors.Unsigned, Size: dtype.Size}
}
