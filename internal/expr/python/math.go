package python

import (
	"errors"
	"math"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

var (
	errDomain = errors.New("ValueError: math domain error")
	errRange  = errors.New("OverflowError: math range error")
)

func mathFunctions() map[string]function {
	return named(map[string]function{
		"isnan":    ofFloat(func(x float64) (types.Value, error) { return numba.NewBool(math.IsNaN(x)), nil }),
		"isinf":    ofFloat(func(x float64) (types.Value, error) { return numba.NewBool(math.IsInf(x, 0)), nil }),
		"isfinite": ofFloat(func(x float64) (types.Value, error) { return numba.NewBool(x-x == 0), nil }),
		"fabs":     checked(math.Abs, nil),
		"sqrt":     checked(math.Sqrt, nil),
		"exp":      checked(ndarray.Exp, errRange),
		"log":      checked(ndarray.Log, errDomain),
		"log10":    checked(ndarray.Log10, errDomain),
		"sin":      checked(ndarray.Sin, nil),
		"cos":      checked(ndarray.Cos, nil),
		"floor":    rounding(math.Floor),
		"ceil":     rounding(math.Ceil),
	})
}

func ofFloat(f func(float64) (types.Value, error)) function {
	return ofOne(func(_ *evaluator, x types.Value) (types.Value, error) {
		number, err := floatIn(unwrapped(x))
		if err != nil {
			return nil, err
		}
		return f(number)
	})
}

// checked fails where a function makes a NaN of a number, or an infinity of a finite one.
func checked(f func(float64) float64, ifInfinite error) function {
	return ofFloat(func(x float64) (types.Value, error) {
		switch y := f(x); {
		case math.IsNaN(y) && !math.IsNaN(x):
			return nil, errDomain
		case math.IsInf(y, 0) && !math.IsInf(x, 0):
			return nil, ifInfinite
		default:
			return newFloat(y), nil
		}
	})
}

// rounding gives an int. Only Python's own integers do not pass through a float.
func rounding(round func(float64) float64) function {
	return ofOne(func(e *evaluator, x types.Value) (types.Value, error) {
		if _, isInt := integerIn(x); isInt && isPythonNumber(x) {
			return toInt(e, x)
		}
		number, err := floatIn(unwrapped(x))
		if err != nil {
			return nil, err
		}
		return toInt(e, newFloat(round(number)))
	})
}
