package ndarray

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/dap-numba/dap-numba/types"
)

// ufunc is an element-wise function.
type ufunc struct {
	// working gives the type that is computed in, from the one in which the operands meet. result
	// gives the result's from that. Each may be nil, for no change.
	working, result func(types.DType) types.DType
	loops
}

func toBool(types.DType) types.DType { return Bool }

func boolAsInt8(d types.DType) types.DType {
	if d == Bool {
		return Int8
	}
	return d
}

func exactAsFloat64(d types.DType) types.DType {
	if IsInexact(d) {
		return d
	}
	return Float64
}

func exactAsFloat(d types.DType) types.DType {
	if IsInexact(d) {
		return d
	}
	return RealOf(d)
}

func complexAsReal(d types.DType) types.DType {
	if d.Kind == types.KindComplex {
		return RealOf(d)
	}
	return d
}

func add[T Wide](x, y T) T      { return x + y }
func subtract[T Wide](x, y T) T { return x - y }
func multiply[T Wide](x, y T) T { return x * y }
func square[T Wide](x T) T      { return x * x }
func negative[T Wide](x T) T    { return -x }

// bitwise does not depend on the sign.
func bitwise(f func(x, y int64) int64) ufunc {
	return ufunc{loops: loops{boolean: binary(f), signed: binary(f), unsigned: binary(f)}}
}

// predicate is a test of a float. A complex number passes if either part does or, with both, if both do.
func predicate(test func(float64) bool, both bool) ufunc {
	ofReal := unary(func(x float64) int64 { return oneIf(test(x)) })
	return ufunc{result: toBool, loops: loops{ofReal, ofReal, ofReal, ofReal, unary(func(x complex128) int64 {
		if both {
			return oneIf(test(real(x)) && test(imag(x)))
		}
		return oneIf(test(real(x)) || test(imag(x)))
	})}}
}

// ufuncs goes by NumPy's names.
var ufuncs = map[string]ufunc{
	"add":      {loops: loops{binary(add[int64]), binary(add[int64]), binary(add[uint64]), binary(add[float64]), binary(add[complex128])}},
	"subtract": {loops: loops{nil, binary(subtract[int64]), binary(subtract[uint64]), binary(subtract[float64]), binary(subtract[complex128])}},
	"multiply": {loops: loops{binary(multiply[int64]), binary(multiply[int64]), binary(multiply[uint64]), binary(multiply[float64]), binary(multiply[complex128])}},
	"divide":   {working: exactAsFloat64, loops: loops{float: binary(func(x, y float64) float64 { return x / y }), complex: binary(divideComplex)}},
	"floor_divide": {working: boolAsInt8, loops: loops{
		signed: binary(floorDivideIntegers[int64]), unsigned: binary(floorDivideIntegers[uint64]), float: binary(FloorDivide),
	}},
	"remainder": {working: boolAsInt8, loops: loops{
		signed: binary(remainderOfIntegers[int64]), unsigned: binary(remainderOfIntegers[uint64]), float: binary(Remainder),
	}},
	"power": {working: boolAsInt8, loops: loops{nil, binary(powerOfIntegers[int64]), binary(powerOfIntegers[uint64]), binary(Power), binary(ComplexPower)}},

	"bitwise_and": bitwise(func(x, y int64) int64 { return x & y }),
	"bitwise_or":  bitwise(func(x, y int64) int64 { return x | y }),
	"bitwise_xor": bitwise(func(x, y int64) int64 { return x ^ y }),
	"left_shift":  {working: boolAsInt8, loops: bitwise(func(x, y int64) int64 { return x << uint64(y) }).loops},
	"right_shift": {working: boolAsInt8, loops: loops{
		signed: binary(func(x, y int64) int64 { return x >> uint64(y) }), unsigned: binary(func(x, y uint64) uint64 { return x >> y }),
	}},
	"invert": {loops: loops{
		boolean: unary(func(x int64) int64 { return 1 - x }), signed: unary(func(x int64) int64 { return ^x }), unsigned: unary(func(x uint64) uint64 { return ^x }),
	}},

	"negative": {loops: loops{nil, unary(negative[int64]), unary(negative[uint64]), unary(negative[float64]), unary(negative[complex128])}},
	"positive": {loops: loops{nil, copying.signed, copying.unsigned, copying.float, copying.complex}},
	"absolute": {result: complexAsReal, loops: loops{
		copying.boolean, unary(func(x int64) int64 { return max(x, -x) }), copying.unsigned, unary(math.Abs), unary(Magnitude),
	}},
	"conjugate": {working: boolAsInt8, loops: loops{nil, copying.signed, copying.unsigned, copying.float, unary(cmplx.Conj)}},
	"square":    {working: boolAsInt8, loops: loops{nil, unary(square[int64]), unary(square[uint64]), unary(square[float64]), unary(square[complex128])}},
	"sqrt":      {working: exactAsFloat, loops: loops{float: unary(math.Sqrt), complex: unary(complexRoot)}},
	"exp":       {working: exactAsFloat, loops: loops{float: unary(Exp)}},
	"log":       {working: exactAsFloat, loops: loops{float: unary(Log)}},
	"log10":     {working: exactAsFloat, loops: loops{float: unary(Log10)}},
	"sin":       {working: exactAsFloat, loops: loops{float: unary(Sin)}},
	"cos":       {working: exactAsFloat, loops: loops{float: unary(Cos)}},

	"isnan":    predicate(math.IsNaN, false),
	"isinf":    predicate(func(x float64) bool { return math.IsInf(x, 0) }, false),
	"isfinite": predicate(func(x float64) bool { return x-x == 0 }, true),
}

// Apply calls one of NumPy's element-wise functions on the right number of operands.
func Apply(name string, operands ...types.Numbers) (types.Numbers, error) {
	f, dtype := ufuncs[name], Bool
	if wanted, ok := outcomes[name]; ok {
		f = comparison(wanted, operands[0].DType, operands[1].DType)
	}
	for _, operand := range operands {
		dtype = Promote(dtype, operand.DType)
	}
	if f.working != nil {
		dtype = f.working(dtype)
	}
	apply := f.of(dtype)
	if apply == nil {
		return types.Numbers{}, fmt.Errorf("TypeError: ufunc '%s' not supported for the input types (%v)", name, dtype)
	}
	if f.result != nil {
		dtype = f.result(dtype)
	}
	return elementwise(dtype, apply, operands...)
}
