package ndarray

import "math"

// These work in twice the precision too, for the reason that precise.go gives.

// Exp is C's exp.
func Exp(x float64) float64 {
	const beyondRange = 1000
	if !(math.Abs(x) < beyondRange) {
		return math.Exp(x)
	}
	fraction, twos := double{high: x}.exp()
	return math.Ldexp(fraction.high, twos)
}

// Log is C's log.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x)
	}
	return logarithm(x).high
}

// Log10 is C's log10.
func Log10(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x)
	}
	return logarithm(x).times(double{math.Log10E, 1.098319650216765e-17}).high
}

// Sin is C's sin.
func Sin(x float64) float64 { return wave(x, 0, math.Sin) }

// Cos is C's cos.
func Cos(x float64) float64 { return wave(x, 1, math.Cos) }

// wave is the sine of an angle and some quarter turns. rough serves where three parts of π are too few.
func wave(x float64, quarters int64, rough func(float64) float64) float64 {
	if x == 0 || !(math.Abs(x) < 1e15) {
		return rough(x)
	}
	turns := math.Round(x / (math.Pi / 2))
	rest := double{high: x}
	for _, part := range []float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33} {
		rest = rest.plus(double{high: part}.times(double{high: -turns}))
	}
	quarters += int64(turns)
	factor, last := rest, 29.0
	if quarters&1 != 0 { // the cosine's series has the even powers
		factor, last = double{high: 1}, 28
	}
	sum := double{high: 1}
	for n := last; n > 1; n -= 2 { // Taylor's series, from its last term
		sum = sum.times(rest).times(rest).over(-n * (n - 1)).plus(double{high: 1})
	}
	if quarters&2 != 0 {
		return -sum.times(factor).high
	}
	return sum.times(factor).high
}
