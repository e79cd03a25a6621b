package ndarray

import (
	"math"
	"math/cmplx"
)

// floorDivideIntegers gives 0 for a divisor of 0, as NumPy does.
func floorDivideIntegers[T int64 | uint64](x, y T) T {
	switch {
	case y == 0:
		return 0
	case x%y != 0 && x < 0 != (y < 0):
		return x/y - 1
	}
	return x / y
}

func remainderOfIntegers[T int64 | uint64](x, y T) T {
	if y == 0 {
		return 0
	}
	return x - y*floorDivideIntegers(x, y)
}

// bySquaring raises to a whole power.
func bySquaring[T Wide](x T, n uint64) T {
	result, started := T(1), false
	for ; n > 0; n, x = n/2, x*x {
		switch {
		case n%2 == 1 && started:
			result *= x
		case n%2 == 1: // a product with 1 would spoil an infinite complex number
			result, started = x, true
		}
	}
	return result
}

func powerOfIntegers[T int64 | uint64](x, y T) T { return bySquaring(x, uint64(y)) }

// Remainder is Python's %, which has the sign of the divisor.
func Remainder(x, y float64) float64 {
	switch remainder := math.Mod(x, y); {
	case remainder == 0:
		return math.Copysign(0, y)
	case remainder < 0 != (y < 0):
		return remainder + y
	default:
		return remainder
	}
}

// FloorDivide is Python's //, which agrees with Remainder even where x / y rounds up to a whole number.
func FloorDivide(x, y float64) float64 {
	if y == 0 {
		return x / y
	}
	remainder := math.Mod(x, y)
	quotient := (x - remainder) / y
	if remainder != 0 && remainder < 0 != (y < 0) {
		quotient--
	}
	if quotient == 0 {
		return math.Copysign(0, x/y)
	}
	whole := math.Floor(quotient)
	return whole + float64(oneIf(quotient-whole > 0.5))
}

// divideComplex is Smith's method, with a reciprocal as in NumPy.
func divideComplex(x, y complex128) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	switch {
	case y == 0:
		return complex(a/math.Abs(c), b/math.Abs(d))
	case math.Abs(c) >= math.Abs(d):
		ratio := d / c
		scale := 1 / (c + d*ratio)
		return complex((a+b*ratio)*scale, (b-a*ratio)*scale)
	}
	ratio := c / d
	scale := 1 / (d + c*ratio)
	return complex((a*ratio+b)*scale, (b*ratio-a)*scale)
}

// ComplexPower multiplies for a small whole exponent, so that 1j ** 2 is exact.
func ComplexPower(x, y complex128) complex128 {
	switch n := real(y); {
	case y == 0:
		return 1
	case x == 0 && n > 0:
		return 0
	case x == 0:
		return cmplx.NaN()
	case imag(y) != 0 || n != math.Trunc(n) || math.Abs(n) > 100:
		size, angle := Magnitude(x), cmplx.Phase(x)
		if imag(y) == 0 {
			return cmplx.Rect(Power(size, n), angle*n)
		}
		return cmplx.Rect(Power(size, n)/math.Exp(angle*imag(y)), angle*n+imag(y)*math.Log(size))
	case n < 0:
		return 1 / bySquaring(x, uint64(-n))
	default:
		return bySquaring(x, uint64(n))
	}
}

// complexRoot keeps the sign of an imaginary part of zero, which picks the side of the branch cut.
func complexRoot(x complex128) complex128 {
	root := cmplx.Sqrt(x)
	if math.IsInf(real(x), 0) && !math.IsInf(imag(x), 0) {
		if root = complex(math.Inf(1), 0*imag(x)); real(x) < 0 {
			root = complex(math.Abs(imag(root)), real(root))
		}
	}
	return complex(real(root), math.Copysign(imag(root), imag(x)))
}
