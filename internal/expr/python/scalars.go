package python

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/cmplx"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// The operators on Python's own numbers.

var (
	errZero         = errors.New("ZeroDivisionError: division by zero")
	errZeroToPower  = errors.New("ZeroDivisionError: zero cannot be raised to a negative or complex power")
	errOutOfRange   = errors.New("OverflowError: the result is too large for a float")
	errIntIsTooWide = errors.New("OverflowError: int too large to convert to float")
)

func unsupported(operator string, a, b types.Value) error {
	return fmt.Errorf("TypeError: unsupported operand type(s) for %s: '%s' and '%s'", operator, classOf(a), classOf(b))
}

// complexIn converts any number.
func complexIn(value types.Value) (complex128, error) {
	number, ok := numba.AsComplex(plain(value))
	if _, isLarge := value.(largeInt); isLarge && cmplx.IsInf(number) {
		return 0, errIntIsTooWide
	}
	if !ok {
		return 0, fmt.Errorf("TypeError: must be a number, not %s", classOf(value))
	}
	return number, nil
}

func isComplex(value types.Value) bool {
	_, ok := plain(value).(numba.Complex)
	return ok
}

func floatIn(value types.Value) (float64, error) {
	if _, isReal := plain(value).(types.Real); !isReal {
		return 0, fmt.Errorf("TypeError: must be real number, not %s", classOf(value))
	}
	number, err := complexIn(value)
	return real(number), err
}

func scalarUnary(operator string, operand types.Value) (types.Value, error) {
	if n, ok := integerIn(operand); ok {
		return newInt(map[string]func(z, x *big.Int) *big.Int{"-": (*big.Int).Neg, "+": (*big.Int).Set, "~": (*big.Int).Not, "abs()": (*big.Int).Abs}[operator](n, n))
	}
	x, err := complexIn(operand)
	switch {
	case err != nil || operator == "~":
		return nil, fmt.Errorf("TypeError: bad operand type for unary %s: '%s'", operator, classOf(operand))
	case operator == "abs()":
		return newFloat(ndarray.Magnitude(x)), nil
	case operator == "-":
		x = -x
	}
	if isComplex(operand) {
		return numba.NewComplex(x), nil
	}
	return newFloat(real(x)), nil
}

func scalarBinary(operator string, a, b types.Value) (types.Value, error) {
	m, mOK := integerIn(a)
	n, nOK := integerIn(b)
	isBitwise := operator == "&" || operator == "|" || operator == "^"
	switch {
	case isBitwise && classOf(a) == "bool" && classOf(b) == "bool":
		return numba.NewBool(simpleOperators[operator](m, m, n).Sign() != 0), nil
	case mOK && nOK && (operator != "**" || n.Sign() >= 0):
		return integerBinary(operator, m, n)
	case isBitwise || operator == "<<" || operator == ">>" || (isComplex(a) || isComplex(b)) && (operator == "//" || operator == "%"):
		return nil, unsupported(operator, a, b)
	}
	x, xErr := complexIn(a)
	y, yErr := complexIn(b)
	switch {
	case xErr != nil || yErr != nil:
		return nil, cmp.Or(xErr, yErr)
	case y == 0 && (operator == "/" || operator == "//" || operator == "%"):
		return nil, errZero
	case operator == "**":
		return power(x, y, isComplex(a) || isComplex(b))
	case isComplex(a) || isComplex(b):
		return numba.NewComplex(map[string]complex128{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[operator]), nil
	}
	return newFloat(floatBinary(operator, real(x), real(y))), nil
}

func floatBinary(operator string, x, y float64) float64 {
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "//":
		return ndarray.FloorDivide(x, y)
	}
	return ndarray.Remainder(x, y)
}

func power(x, y complex128, isComplex bool) (types.Value, error) {
	isFinite := !cmplx.IsInf(x) && !cmplx.IsInf(y) && !ndarray.HasNaN(x) && !ndarray.HasNaN(y)
	if x == 0 && (real(y) < 0 || imag(y) != 0) && (isFinite || isComplex) {
		return nil, errZeroToPower
	}
	if isComplex || isFinite && real(x) < 0 && real(y) != math.Trunc(real(y)) {
		result := ndarray.ComplexPower(x, y)
		if cmplx.IsInf(result) {
			return nil, errOutOfRange
		}
		return numba.NewComplex(result), nil
	}
	result := ndarray.Power(real(x), real(y))
	if isFinite && math.IsInf(result, 0) {
		return nil, errOutOfRange
	}
	return newFloat(result), nil
}

var simpleOperators = map[string]func(z, x, y *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "&": (*big.Int).And, "|": (*big.Int).Or, "^": (*big.Int).Xor,
}

func integerBinary(operator string, m, n *big.Int) (types.Value, error) {
	if simple, ok := simpleOperators[operator]; ok {
		return newInt(simple(m, m, n))
	}
	count := int64(2 * mostBits) // of shifts or of factors; any more give the same
	if n.IsInt64() {
		count = min(n.Int64(), count)
	}
	switch {
	case operator == "**" && int64(m.BitLen()-1)*count > mostBits:
		return nil, errHugeInt
	case operator == "**":
		return newInt(m.Exp(m, big.NewInt(count-int64(uint(count&1)^n.Bit(0))), nil))
	case (operator == "<<" || operator == ">>") && n.Sign() < 0:
		return nil, errors.New("ValueError: negative shift count")
	case operator == "<<":
		return newInt(m.Lsh(m, uint(count)))
	case operator == ">>":
		return newInt(m.Rsh(m, uint(count)))
	case n.Sign() == 0:
		return nil, errZero
	case operator == "/":
		return divideIntegers(m, n)
	}
	quotient, remainder := new(big.Int).QuoRem(m, n, new(big.Int))
	if remainder.Sign()*n.Sign() < 0 {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, n)
	}
	if operator == "%" {
		return newInt(remainder)
	}
	return newInt(quotient)
}

// divideIntegers rounds once, however large they are.
func divideIntegers(m, n *big.Int) (types.Value, error) {
	quotient, _ := new(big.Rat).SetFrac(m, n).Float64()
	if math.IsInf(quotient, 0) {
		return nil, errOutOfRange
	}
	if m.Sign() == 0 {
		quotient = math.Copysign(0, float64(n.Sign()))
	}
	return newFloat(quotient), nil
}

// order compares real numbers exactly. It fails if either is NaN.
func order(a, b types.Value) (int, bool) {
	var exact [2]*big.Float
	for i, value := range []types.Value{a, b} {
		if n, ok := integerIn(value); ok {
			exact[i] = new(big.Float).SetInt(n)
		} else if x, _ := numba.AsComplex(plain(value)); !math.IsNaN(real(x)) {
			exact[i] = big.NewFloat(real(x))
		} else {
			return 0, false
		}
	}
	return exact[0].Cmp(exact[1]), true
}
