package ndarray

import "math"

// Package math's Pow and Hypot are often a digit away from the C library's, which Python prints.
// Twice the precision gives the nearest float, as that library nearly always does.

// double is the sum of two floats, of which low is below high's last digit.
type double struct{ high, low float64 }

func exactSum(x, y float64) double {
	sum := x + y
	rest := sum - x
	return double{sum, x - (sum - rest) + (y - rest)}
}

func (x double) plus(y double) double {
	sum := exactSum(x.high, y.high)
	return exactSum(sum.high, sum.low+x.low+y.low)
}

func (x double) times(y double) double {
	product := x.high * y.high
	return exactSum(product, math.FMA(x.high, y.high, -product)+(x.high*y.low+x.low*y.high))
}

func (x double) over(y float64) double {
	quotient := x.high / y
	return exactSum(quotient, (math.FMA(-quotient, y, x.high)+x.low)/y)
}

var ln2 = double{math.Ln2, 2.3190468138462996e-17}

// exp gives a fraction near 1, and the power of two to scale it by.
func (x double) exp() (double, int) {
	twos := math.Round(x.high / math.Ln2)
	x = x.plus(ln2.times(double{high: -twos}))
	sum := double{high: 1}
	for n := 20.0; n > 0; n-- { // Taylor's series, from its last term
		sum = sum.times(x).over(n).plus(double{high: 1})
	}
	return sum, int(twos)
}

// logarithm improves the library's by a step of Newton's method.
func logarithm(x float64) double {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = 2*fraction, exponent-1
	}
	guess := math.Log(fraction)
	inverse, twos := double{high: -guess}.exp()
	correction := inverse.times(double{high: math.Ldexp(fraction, twos)}).plus(double{high: -1})
	return correction.plus(double{high: guess}).plus(ln2.times(double{high: float64(exponent)}))
}

// Power is C's pow.
func Power(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	rough := math.Pow(x, y)
	if rough == 0 || rough-rough != 0 || math.Abs(x) == 1 || y == 0 || y == 1 || y == 0.5 {
		return rough
	}
	fraction, twos := logarithm(math.Abs(x)).times(double{high: y}).exp()
	return math.Copysign(math.Ldexp(fraction.high, twos), rough)
}

// Magnitude is a complex number's absolute value.
func Magnitude(x complex128) float64 {
	rough := math.Hypot(real(x), imag(x))
	if !(1e-140 < rough && rough < 1e140) {
		return rough
	}
	square := func(y float64) double { return double{high: y}.times(double{high: y}) }
	excess := square(real(x)).plus(square(imag(x))).plus(square(rough).times(double{high: -1}))
	return rough + excess.high/(2*rough)
}
