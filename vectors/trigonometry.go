package vectors

import "math"

// Package math loses digits near the zeros of these functions, more than the specification allows.

// quarterTurns splits an angle into a count of quarter turns, and the rest.
func quarterTurns(x float64) (count int, rest float64) {
	if size := math.Abs(x); size < 1 || size >= 1<<29 || math.IsNaN(x) { // where package math does well
		return 0, x
	}
	turns := math.Round(x / (math.Pi / 2))
	for _, part := range []float64{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110} { // of π/2
		x = math.FMA(-turns, part, x)
	}
	return int(turns), x
}

// halfUnits does the same for an angle of πx.
func halfUnits(x float64) (count int, rest float64) {
	x = math.Mod(x, 2)
	if math.IsNaN(x) {
		return 0, x
	}
	turns := math.Round(2 * x)
	return int(turns), (x - turns/2) * math.Pi
}

func sineAfter(quarters int, rest float64) float64 {
	result := math.Sin(rest)
	if quarters&1 != 0 {
		result = math.Cos(rest)
	}
	if quarters&2 != 0 {
		return -result
	}
	return result
}

func sine(x float64) float64 { return sineAfter(quarterTurns(x)) }

func cosine(x float64) float64 {
	quarters, rest := quarterTurns(x)
	return sineAfter(quarters+1, rest)
}

func tangent(x float64) float64 { return sine(x) / cosine(x) }

func sinePi(x float64) float64 {
	result := sineAfter(halfUnits(x))
	if result == 0 {
		return math.Copysign(0, x)
	}
	return result
}

func cosinePi(x float64) float64 {
	quarters, rest := halfUnits(x)
	result := sineAfter(quarters+1, rest)
	if result == 0 {
		return 0 // never -0
	}
	return result
}

func tangentPi(x float64) float64 { return sinePi(x) / cosinePi(x) }

func arcSine(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }

func arcCosine(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }
