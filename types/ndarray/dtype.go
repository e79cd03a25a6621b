package ndarray

import "github.com/dap-numba/dap-numba/types"

// The types that operations name.
var (
	Bool       = types.DType{Kind: types.KindBool, Size: 1}
	Int8       = types.DType{Kind: types.KindSigned, Size: 1}
	Int64      = types.DType{Kind: types.KindSigned, Size: 8}
	Uint64     = types.DType{Kind: types.KindUnsigned, Size: 8}
	Float32    = types.DType{Kind: types.KindFloat, Size: 4}
	Float64    = types.DType{Kind: types.KindFloat, Size: 8}
	Complex128 = types.DType{Kind: types.KindComplex, Size: 16}
)

// DTypes lists every type of number.
func DTypes() []types.DType {
	all := []types.DType{Bool}
	for size := uint64(1); size <= 8; size *= 2 {
		all = append(all, types.DType{Kind: types.KindSigned, Size: size}, types.DType{Kind: types.KindUnsigned, Size: size})
	}
	return append(all, types.DType{Kind: types.KindFloat, Size: 2}, Float32, Float64, types.DType{Kind: types.KindComplex, Size: 8}, Complex128)
}

// category orders the kinds: bool, integer, float, complex.
func category(d types.DType) int {
	switch d.Kind {
	case types.KindBool:
		return 0
	case types.KindFloat:
		return 2
	case types.KindComplex:
		return 3
	}
	return 1
}

// IsInteger leaves out bool.
func IsInteger(d types.DType) bool { return category(d) == 1 }

// IsInexact means floating or complex.
func IsInexact(d types.DType) bool { return category(d) > 1 }

// RealOf is the narrowest float that holds a type's numbers, or their parts; for 64-bit integers, nearly.
func RealOf(d types.DType) types.DType {
	switch d.Kind {
	case types.KindFloat:
		return d
	case types.KindComplex:
		return types.DType{Kind: types.KindFloat, Size: d.Size / 2}
	}
	return types.DType{Kind: types.KindFloat, Size: min(2*d.Size, 8)}
}

// Promote gives the type in which two others meet.
func Promote(a, b types.DType) types.DType {
	if category(a) < category(b) || a.Kind == types.KindUnsigned && b.Kind == types.KindSigned {
		a, b = b, a
	}
	switch {
	case b == Bool:
	case a.Kind == b.Kind:
		a.Size = max(a.Size, b.Size)
	case a.Kind == types.KindComplex:
		a.Size = max(a.Size, 2*RealOf(b).Size)
	case a.Kind == types.KindFloat:
		a.Size = max(a.Size, RealOf(b).Size)
	case b == Uint64:
		return Float64
	default:
		a.Size = max(a.Size, 2*b.Size)
	}
	return a
}

// PromoteWeak gives the type in which one meets a number of Python's own, whose width does not count.
func PromoteWeak(typed, weak types.DType) types.DType {
	switch {
	case category(weak) <= category(typed):
		return typed
	case typed.Kind == types.KindFloat:
		return types.DType{Kind: types.KindComplex, Size: max(2*typed.Size, 8)}
	}
	return weak
}
