package python

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// Operators work on scalars as Python's own int, float and complex do: integers never wrap.

var errZero = errors.New("ZeroDivisionError: division by zero")

func integerIn(value types.Value) (*big.Int, bool) {
	integral, ok := value.(interface{ AsInt() types.Int })
	if !ok {
		return nil, false
	}
	if number := integral.AsInt(); number.Type.Signed {
		return big.NewInt(int64(number.Bits)), true
	}
	return new(big.Int).SetUint64(integral.AsInt().Bits), true
}

func integerValue(n *big.Int) (types.Value, error) {
	switch {
	case n.IsInt64():
		return types.NewInt("int64", n.Int64()), nil
	case n.IsUint64():
		return types.IntType{Layout: types.Layout{Label: "uint64", Bytes: 8}}.FromBits(n.Uint64(), 64), nil
	}
	return nil, fmt.Errorf("OverflowError: %v does not fit in 64 bits", n)
}

func unsupported(operator string, a, b types.Value) error {
	return cmp.Or(expr.Available(a), expr.Available(b),
		fmt.Errorf("TypeError: %s is not supported between %s and %s", operator, a.TypeName(), b.TypeName()))
}

func negate(operand types.Value) (types.Value, error) {
	if n, ok := integerIn(operand); ok {
		return integerValue(n.Neg(n))
	}
	if number, ok := operand.(types.Float); ok {
		return types.Float{Type: number.Type, Number: -number.Number}, nil
	}
	if number, ok := numba.AsComplex(operand); ok {
		return numba.NewComplex(-number), nil
	}
	return nil, cmp.Or(expr.Available(operand), fmt.Errorf("TypeError: %s cannot be negated", operand.TypeName()))
}

func arithmetic(operator string, a, b types.Value) (types.Value, error) {
	m, mOK := integerIn(a)
	n, nOK := integerIn(b)
	x, xOK := a.(types.Real)
	y, yOK := b.(types.Real)
	v, vOK := numba.AsComplex(a)
	w, wOK := numba.AsComplex(b)
	switch isDivision := operator == "/" || operator == "//" || operator == "%"; {
	case isDivision && vOK && wOK && w == 0:
		return nil, errZero
	case mOK && nOK && operator != "/":
		return integerValue(integerArithmetic(operator, m, n))
	case xOK && yOK && operator != "&":
		return types.NewFloat("float64", floatArithmetic(operator, x.Float64(), y.Float64())), nil
	}
	result, ok := map[string]complex128{"+": v + w, "-": v - w, "*": v * w, "/": v / w}[operator]
	if !ok || !vOK || !wOK {
		return nil, unsupported(operator, a, b)
	}
	return numba.NewComplex(result), nil
}

func integerArithmetic(operator string, m, n *big.Int) *big.Int {
	if simple, ok := map[string]func(z, x, y *big.Int) *big.Int{"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "&": (*big.Int).And}[operator]; ok {
		return simple(m, m, n)
	}
	quotient, remainder := new(big.Int).QuoRem(m, n, new(big.Int))
	if remainder.Sign()*n.Sign() < 0 {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, n)
	}
	if operator == "%" {
		return remainder
	}
	return quotient
}

func floatArithmetic(operator string, x, y float64) float64 {
	remainder := math.Mod(x, y)
	quotient := math.Round((x - remainder) / y)
	if remainder != 0 && remainder < 0 != (y < 0) {
		quotient, remainder = quotient-1, remainder+y
	}
	if remainder == 0 {
		remainder = math.Copysign(0, y)
	}
	if quotient == 0 {
		quotient = math.Copysign(0, x/y)
	}
	return map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "//": quotient, "%": remainder}[operator]
}

func compare(operator string, a, b types.Value) (bool, error) {
	if err := cmp.Or(expr.Available(a), expr.Available(b)); err != nil {
		return false, err
	}
	isNone := func(value types.Value) bool { return value.TypeName() == numba.None.TypeName() }
	x, xOK := exact(a)
	y, yOK := exact(b)
	_, isArray := a.(numba.Array)
	_, isOtherArray := b.(numba.Array)
	switch {
	case (operator == "is" || operator == "is not") && isNone(b):
		return isNone(a) == (operator == "is"), nil
	case operator == "is" || operator == "is not":
		return false, errors.New("is can only be followed by None")
	case xOK && yOK && (x == nil || y == nil):
		return operator == "!=", nil
	case xOK && yOK:
		order := x.Cmp(y)
		return map[string]bool{"<": order < 0, "<=": order <= 0, "==": order == 0, "!=": order != 0, ">=": order >= 0, ">": order > 0}[operator], nil
	case (operator == "==" || operator == "!=") && !isArray && !isOtherArray:
		return numba.Equal(a, b) == (operator == "=="), nil
	}
	return false, unsupported(operator, a, b)
}

// exact gives a real number, or nil for NaN.
func exact(value types.Value) (*big.Float, bool) {
	if n, ok := integerIn(value); ok {
		return new(big.Float).SetInt(n), true
	}
	number, ok := value.(types.Float)
	if !ok || math.IsNaN(number.Number) {
		return nil, ok
	}
	return big.NewFloat(number.Number), true
}
