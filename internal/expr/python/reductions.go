package python

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/stats"
)

// reducer works along some axes, which are in order.
type reducer func(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error)

func reductions() map[string]function {
	functions := map[string]function{
		"sum": reduction((*stats.Scanner).Sum), "mean": reduction((*stats.Scanner).Mean),
		"any": reduction((*stats.Scanner).Any), "all": reduction((*stats.Scanner).All),
		"count_nonzero": reduction((*stats.Scanner).CountNonzero),
		"nansum":        reduction((*stats.Scanner).NaNSum), "nanmean": reduction((*stats.Scanner).NaNMean),
		"var": spread(false), "std": spread(true),
	}
	for name, extreme := range map[string]stats.Extreme{
		"min": {}, "amin": {}, "argmin": {Position: true}, "nanmin": {SkipNaN: true},
		"max": {Greatest: true}, "amax": {Greatest: true}, "argmax": {Greatest: true, Position: true}, "nanmax": {Greatest: true, SkipNaN: true},
	} {
		f := reduction(func(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error) {
			return s.Extreme(extreme, numbers, axes)
		})
		if extreme.Position {
			f = alongOneAxis(f)
		}
		functions[name] = f
	}
	return functions
}

func reduction(reduce reducer) function {
	return function{signature: "a axis? * keepdims?", call: func(e *evaluator, arguments []types.Value) (types.Value, error) {
		numbers, err := e.toNumbers(arguments[0])
		axes, axesErr := axesIn(arguments[1], len(numbers.Shape))
		keepsAxes, truthErr := truth(arguments[2])
		if err = cmp.Or(err, axesErr, truthErr); err != nil {
			return nil, err
		}
		result, err := reduce(e.Scanner, numbers, axes)
		if err == nil && keepsAxes {
			result = stats.KeepAxes(result, axes)
		}
		return fromNumbers(result, err)
	}}
}

func alongOneAxis(f function) function {
	return function{signature: f.signature, call: func(e *evaluator, arguments []types.Value) (types.Value, error) {
		if isListOrTuple(arguments[1]) {
			return nil, fmt.Errorf("TypeError: '%s' object cannot be interpreted as an integer", classOf(arguments[1]))
		}
		return f.call(e, arguments)
	}}
}

// spread is var or, with its root, std.
func spread(root bool) function {
	return function{signature: "a axis? * keepdims? ddof?", call: func(e *evaluator, arguments []types.Value) (types.Value, error) {
		ddof, err := floatOr(arguments[3], 0)
		if err != nil {
			return nil, err
		}
		return reduction(func(s *stats.Scanner, numbers types.Numbers, axes []int) (types.Numbers, error) {
			variance, err := s.Variance(numbers, axes, ddof)
			if err != nil || !root {
				return variance, err
			}
			return ndarray.Apply("sqrt", variance)
		}).call(e, arguments)
	}}
}

// axesIn takes None for all of them.
func axesIn(value types.Value, rank int) ([]int, error) {
	if isNone(value) {
		return ndarray.Axes(rank), nil
	}
	given, err := integersIn(value)
	if err != nil || rank == 0 && !isListOrTuple(value) && (given[0] == 0 || given[0] == -1) { // NumPy lets a scalar have this one
		return nil, err
	}
	axes, err := checkAxes(given, rank)
	slices.Sort(axes)
	return axes, err
}

func checkAxes(given []int64, rank int) (axes []int, err error) {
	for _, axis := range given {
		if axis < -int64(rank) || axis >= int64(rank) {
			return nil, fmt.Errorf("AxisError: axis %d is out of bounds for array of dimension %d", axis, rank)
		}
		if axis = (axis + int64(rank)) % int64(rank); slices.Contains(axes, int(axis)) {
			return nil, errors.New("ValueError: duplicate value in 'axis'")
		}
		axes = append(axes, int(axis))
	}
	return axes, nil
}
