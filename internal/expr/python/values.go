package python

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// numpyScalar marks a number as NumPy's, though its type is one that Python's own can have.
type numpyScalar struct{ types.Value }

// plain takes the mark off, for whatever does not care whose a number is.
func plain(value types.Value) types.Value {
	if scalar, ok := value.(numpyScalar); ok {
		return scalar.Value
	}
	return value
}

// element marks what comes out of an array or a record, if it is a number.
func element(value types.Value) types.Value {
	if _, ok := dtypeOf(value); ok {
		return numpyScalar{plain(value)}
	}
	return value
}

// dtypeOf gives the type of a number. For one of Python's own, that is the widest of its kind.
func dtypeOf(value types.Value) (types.DType, bool) {
	switch value := plain(value).(type) {
	case largeInt:
		return ndarray.Int64, true
	case types.Int:
		if value.Type.Signed || value.Type.Label == largeIntName {
			return types.DType{Kind: types.KindSigned, Size: value.Type.Bytes}, true
		}
		return types.DType{Kind: types.KindUnsigned, Size: value.Type.Bytes}, true
	case types.Float:
		return types.DType{Kind: types.KindFloat, Size: value.Type.Bytes}, true
	case numba.Complex:
		return value.DType(), true
	case types.Real:
		return ndarray.Bool, true
	}
	return types.DType{}, false
}

// IsPythons reports whether a variable of some type is one of Python's own numbers.
func IsPythons(dtype types.DType) bool {
	return slices.Contains([]types.DType{ndarray.Bool, ndarray.Int64, ndarray.Float64, ndarray.Complex128}, dtype)
}

func isPythonNumber(value types.Value) bool {
	_, isMarked := value.(numpyScalar)
	dtype, ok := dtypeOf(value)
	return ok && !isMarked && IsPythons(dtype)
}

// isNumPys reports whether an operator on a value is NumPy's.
func isNumPys(value types.Value) bool {
	_, isNumber := dtypeOf(value)
	return isArray(value) || isNumber && !isPythonNumber(value)
}

func isArray(value types.Value) bool {
	_, ok := value.(numba.Array)
	return ok
}

func classOf(value types.Value) string {
	if dtype, ok := dtypeOf(value); ok && !isPythonNumber(value) {
		return "numpy." + dtype.String()
	}
	return numba.Class(value)
}

func isNone(value types.Value) bool { return classOf(value) == "NoneType" }

var ellipsis types.Value = types.Text{Type: "ellipsis", Text: "Ellipsis"}

func newFloat(number float64) types.Value { return types.NewFloat("float64", number) }

func newInt64(n int64) types.Value { return types.NewInt("int64", n) }

const (
	largeIntName = "int"
	mostBits     = 1 << 14
)

var errHugeInt = fmt.Errorf("OverflowError: an integer in an expression is limited to %d bits", mostBits)

func newInt(n *big.Int) (types.Value, error) {
	switch {
	case n.IsInt64():
		return newInt64(n.Int64()), nil
	case n.IsUint64(): // which can still be assigned
		return types.IntType{Layout: types.Layout{Label: largeIntName, Bytes: 8}}.FromBits(n.Uint64(), 64), nil
	case n.BitLen() > mostBits:
		return nil, errHugeInt
	}
	return largeInt{n}, nil
}

// largeInt needs more than 64 bits.
type largeInt struct{ n *big.Int }

func (largeInt) TypeName() string { return largeIntName }

func (v largeInt) Format(line *types.Line) {
	if line.Hex {
		line.Text(fmt.Sprintf("%#x", v.n))
	} else {
		line.Text(v.n.String())
	}
}

func (v largeInt) Float64() float64 {
	number, _ := v.n.Float64()
	return number
}

// integerIn takes any integer or bool. The result is the caller's to change.
func integerIn(value types.Value) (*big.Int, bool) {
	switch value := plain(value).(type) {
	case largeInt:
		return new(big.Int).Set(value.n), true
	case interface{ AsInt() types.Int }:
		return numba.BigInt(value.AsInt()), true
	}
	return nil, false
}

func show(value types.Value) string { return types.Summary(value, types.Style{}) }

// stringIn takes a str.
func stringIn(value types.Value) (string, bool) {
	if classOf(value) != "str" {
		return "", false
	}
	characters, err := numba.Characters(value)
	return string(characters), err == nil
}
