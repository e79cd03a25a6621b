package ndarray

import (
	"math/cmplx"

	"github.com/dap-numba/dap-numba/types"
)

// How one number stands to another.
const (
	below = 1 << iota
	equal
	above
	unordered
)

// outcomes gives those for which each comparison holds.
var outcomes = map[string]int64{
	"less": below, "less_equal": below | equal, "equal": equal,
	"greater": above, "greater_equal": above | equal, "not_equal": below | above | unordered,
}

// IsComparison takes the name of a function for Apply.
func IsComparison(name string) bool { return outcomes[name] != 0 }

// outcome has no branches, which random data would mispredict.
func outcome[T int64 | uint64 | float64](x, y T) int64 {
	ordered := oneIf(x < y)*below | oneIf(x == y)*equal | oneIf(x > y)*above
	return ordered | oneIf(ordered == 0)*unordered
}

// complexOutcome orders by the real part, then by the imaginary.
func complexOutcome(x, y complex128) int64 {
	switch {
	case HasNaN(x) || HasNaN(y):
		return unordered
	case real(x) == real(y):
		return outcome(imag(x), imag(y))
	}
	return outcome(real(x), real(y))
}

// HasNaN differs from cmplx.IsNaN where the other part is infinite.
func HasNaN(x complex128) bool {
	return cmplx.IsNaN(complex(real(x), 0)) || cmplx.IsNaN(complex(imag(x), 0))
}

// ComplexLess is NumPy's order.
func ComplexLess(x, y complex128) bool { return complexOutcome(x, y) == below }

func comparing[T int64 | uint64 | float64](wanted int64) loop {
	return widened(func(out []int64, in [][]T) {
		right := in[1][:len(out)]
		for i, x := range in[0][:len(out)] {
			out[i] = outcome(x, right[i]) & wanted
		}
	})
}

func comparison(wanted int64, left, right types.DType) ufunc {
	ofComplex := binary(func(x, y complex128) int64 { return complexOutcome(x, y) & wanted })
	f := ufunc{result: toBool, loops: loops{comparing[int64](wanted), comparing[int64](wanted), comparing[uint64](wanted), comparing[float64](wanted), ofComplex}}
	if IsInteger(left) && IsInteger(right) { // uint64 and a signed type meet in float64, but compare exactly
		f.float = binary(func(x, y int64) int64 {
			switch {
			case x >= 0 && y >= 0:
				return outcome(x, y) & wanted
			case left == Uint64:
				return above & wanted
			}
			return below & wanted
		})
	}
	return f
}

// IsClose tests whether |a - b| <= atol + rtol * |b|, in the steps and types of NumPy's isclose.
func IsClose(a, b types.Numbers, rtol, atol float64, equalNaN bool) (types.Numbers, error) {
	b, err := Cast(b, exactAsFloat64(b.DType))
	apply := func(name string, operands ...types.Numbers) (result types.Numbers) {
		if err == nil {
			result, err = Apply(name, operands...)
		}
		return result
	}
	part := RealOf(b.DType)
	tolerance := apply("add", Scalar(part, atol), apply("multiply", Scalar(part, rtol), apply("absolute", b)))
	within := apply("less_equal", apply("absolute", apply("subtract", a, b)), tolerance)
	result := apply("bitwise_or", apply("bitwise_and", within, apply("isfinite", b)), apply("equal", a, b))
	if equalNaN {
		result = apply("bitwise_or", result, apply("bitwise_and", apply("isnan", a), apply("isnan", b)))
	}
	return result, err
}
