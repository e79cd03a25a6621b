package vectors

import (
	"fmt"
	"math"

	"github.com/dap-numba/dap-numba/types/ndarray"
)

// mathFunctions are the specification's math and common functions. They are computed in double and
// then rounded, so they lie within its bounds, but may differ from a device's in the last digits.
func mathFunctions() map[string]Function {
	all := map[string]Function{
		"fma": ofFloats(3, fusedMultiplyAdd), "mad": ofFloats(3, fusedMultiplyAdd),
		"fmin":      ofFloats(2, func(a []Number) (Number, error) { return extreme(a[0], a[1], -1) }),
		"fmax":      ofFloats(2, func(a []Number) (Number, error) { return extreme(a[0], a[1], +1) }),
		"nextafter": ofFloats(2, nextAfter),
		"ldexp":     withExponent(math.Ldexp),
		"pown":      withExponent(func(x float64, n int) float64 { return ndarray.Power(x, float64(n)) }),
		"rootn":     withExponent(root),
		"ilogb": ofFloats(1, exponentOf).unless("FP_ILOGB0 and FP_ILOGBNAN depend on the device", func(a []Number, i int) bool {
			return a[0].float(i) == 0 || a[0].isNaN(i)
		}),
		"nan": ofIntegers(1, quietNaN),
		// The specification leaves a mix outside 0 to 1 undefined.
		"mix": ofThree(func(x, y, a float64) float64 { return x + (y-x)*a }).unless("the weight is outside 0 to 1", func(a []Number, i int) bool {
			return a[2].float(i) < 0 || a[2].float(i) > 1
		}),
		"smoothstep": ofThree(smoothStep).unless("the edges are out of order, or an argument is NaN", func(a []Number, i int) bool {
			return a[0].float(i) >= a[1].float(i) || a[0].isNaN(i) || a[1].isNaN(i) || a[2].isNaN(i)
		}),
	}
	for name, f := range functionsOfOne {
		all[name] = ofOne(f)
	}
	for name, f := range functionsOfTwo {
		all[name] = ofTwo(f)
	}
	// A device may approximate these. The accurate result is one that it is allowed to give.
	approximate := map[string]Function{"divide": ofTwo(floatOperators["/"]), "recip": ofOne(func(x float64) float64 { return 1 / x })}
	for _, name := range []string{"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "rsqrt", "sin", "sqrt", "tan"} {
		approximate[name] = all[name]
	}
	for name, f := range approximate {
		all["native_"+name], all["half_"+name] = f, f
	}
	return all
}

var functionsOfOne = map[string]func(float64) float64{
	"sin": sine, "cos": cosine, "tan": tangent, "sinpi": sinePi, "cospi": cosinePi, "tanpi": tangentPi,
	"asin": arcSine, "acos": arcCosine, "atan": math.Atan,
	"asinpi": func(x float64) float64 { return arcSine(x) / math.Pi },
	"acospi": func(x float64) float64 { return arcCosine(x) / math.Pi },
	"atanpi": func(x float64) float64 { return math.Atan(x) / math.Pi },
	"sinh":   math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,

	"exp": math.Exp, "exp2": math.Exp2, "expm1": math.Expm1,
	"exp10": func(x float64) float64 { return ndarray.Power(10, x) },
	"log":   math.Log, "log2": log2, "log10": log10, "log1p": math.Log1p, "logb": math.Logb,
	"sqrt": math.Sqrt, "cbrt": math.Cbrt,
	"rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },

	"erf": math.Erf, "erfc": math.Erfc, "tgamma": math.Gamma, "lgamma": logGamma,
	"ceil": math.Ceil, "floor": math.Floor, "trunc": math.Trunc, "round": math.Round, "rint": math.RoundToEven,
	"fabs": math.Abs, "sign": sign,
	"degrees": func(x float64) float64 { return x * (180 / math.Pi) },
	"radians": func(x float64) float64 { return x * (math.Pi / 180) },
}

var functionsOfTwo = map[string]func(x, y float64) float64{
	"atan2":   math.Atan2,
	"atan2pi": func(y, x float64) float64 { return math.Atan2(y, x) / math.Pi },
	"pow":     ndarray.Power, "powr": powerOfPositive, "hypot": math.Hypot,
	"copysign": math.Copysign, "fdim": positiveDifference, "fmod": math.Mod, "remainder": math.Remainder,
	"maxmag": func(x, y float64) float64 { return byMagnitude(x, y, +1) },
	"minmag": func(x, y float64) float64 { return byMagnitude(x, y, -1) },
	"step":   step,
}

func ofOne(f func(float64) float64) Function {
	return ofFloats(1, func(a []Number) (Number, error) {
		return a[0].mapFloats(func(i int) float64 { return f(a[0].float(i)) }), nil
	})
}

func ofTwo(f func(x, y float64) float64) Function {
	return ofFloats(2, func(a []Number) (Number, error) {
		return a[0].mapFloats(func(i int) float64 { return f(a[0].float(i), a[1].float(i)) }), nil
	})
}

func ofThree(f func(x, y, z float64) float64) Function {
	return ofFloats(3, func(a []Number) (Number, error) {
		return a[0].mapFloats(func(i int) float64 { return f(a[0].float(i), a[1].float(i), a[2].float(i)) }), nil
	})
}

// withExponent makes a function of floats and ints.
func withExponent(f func(x float64, n int) float64) Function {
	return Function{2, func(a []Number) (Number, error) {
		x, n := a[0], a[1].widen(len(a[0].Lanes))
		if n.Class == Floating || len(n.Lanes) != len(x.Lanes) || a[1].IsVector() && n.Scalar != Int {
			return x, fmt.Errorf("it needs an int for each lane of %s, not %s", x.TypeName(), a[1].TypeName())
		}
		if err := x.needsFloats(); err != nil {
			return x, err
		}
		return x.mapFloats(func(i int) float64 { return f(x.float(i), int(int32(n.Lanes[i]))) }), nil
	}}
}

func fusedMultiplyAdd(a []Number) (Number, error) {
	return a[0].mapFloats(func(i int) float64 {
		x, y, z := a[0].float(i), a[1].float(i), a[2].float(i)
		sum := math.FMA(x, y, z)
		if a[0].Size == 8 || math.IsInf(sum, 0) || math.IsNaN(sum) {
			return sum
		}
		// The product of narrow floats is exact. An inexact sum is made odd, so that it is safe to round again.
		product := x * y
		rest := sum - product
		lost := (product - (sum - rest)) + (z - rest)
		if lost != 0 && math.Float64bits(sum)%2 == 0 {
			return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
		}
		return sum
	}), nil
}

func nextAfter(a []Number) (Number, error) {
	from, to := a[0], a[1]
	return build(from.Scalar, len(from.Lanes), func(i int) uint64 {
		x, y := from.float(i), to.float(i)
		switch {
		case from.isNaN(i):
			return from.Lanes[i]
		case to.isNaN(i) || x == y:
			return to.Lanes[i]
		case x == 0:
			return to.Lanes[i]&(1<<(8*to.Size-1)) | 1
		case (y > x) == (x > 0):
			return from.Lanes[i] + 1
		}
		return from.Lanes[i] - 1
	}), nil
}

func exponentOf(a []Number) (Number, error) {
	return build(Int, len(a[0].Lanes), func(i int) uint64 { return uint64(math.Ilogb(a[0].float(i))) }), nil
}

func quietNaN(a []Number) (Number, error) {
	if a[0].Size == 1 {
		return a[0], fmt.Errorf("there is no float as small as %s", a[0].Scalar)
	}
	result := Scalar{Class: Floating, Size: a[0].Size}
	return build(result, len(a[0].Lanes), func(int) uint64 { return result.floatType().Bits(math.NaN()) }), nil
}

// log2 avoids package math's loss of digits just above 1.
func log2(x float64) float64 {
	if 1 < x && x < 2 {
		return math.Log(x) * math.Log2E
	}
	return math.Log2(x)
}

// log10 is exact at the powers of ten.
func log10(x float64) float64 {
	result := math.Log(x) * math.Log10E
	if whole := math.Round(result); math.Abs(whole) <= 22 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

func logGamma(x float64) float64 {
	result, _ := math.Lgamma(x)
	if math.IsInf(x, -1) {
		return math.Inf(1)
	}
	return result
}

func sign(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x == 0:
		return x
	}
	return math.Copysign(1, x)
}

func step(edge, x float64) float64 {
	if x < edge {
		return 0
	}
	return 1
}

func smoothStep(low, high, x float64) float64 {
	t := min(max((x-low)/(high-low), 0), 1)
	return t * t * (3 - 2*t)
}

func positiveDifference(x, y float64) float64 {
	if x <= y {
		return 0
	}
	return x - y
}

// powerOfPositive is exp(y * log(x)), with that formula's NaNs.
func powerOfPositive(x, y float64) float64 {
	if math.IsNaN(y * math.Log(x)) {
		return math.NaN()
	}
	return ndarray.Power(math.Abs(x), y)
}

func root(x float64, n int) float64 {
	isOdd := n%2 != 0
	if n == 0 || x < 0 && !isOdd {
		return math.NaN()
	}
	size := math.Abs(x)
	result := ndarray.Power(size, 1/float64(n))
	if result != 0 && !math.IsInf(result, 0) && size != 0 && !math.IsInf(size, 0) { // make up for the rounding of 1/n
		result += result * math.Log(size) * math.FMA(-1/float64(n), float64(n), 1) / float64(n)
	}
	if isOdd {
		return math.Copysign(result, x)
	}
	return result
}

// byMagnitude picks the larger or the smaller. It passes over a NaN.
func byMagnitude(x, y, side float64) float64 {
	difference := math.Abs(y) - math.Abs(x)
	if math.Abs(y) == math.Abs(x) {
		difference = y - x
	}
	if math.IsNaN(x) || difference*side > 0 {
		return y
	}
	return x
}
