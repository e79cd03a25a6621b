package ndarray

import (
	"unsafe"

	"github.com/x448/float16"

	"github.com/dap-numba/dap-numba/types"
)

// Wide is a type that arithmetic is done in. Storing a result wraps or rounds it to its own type.
type Wide interface {
	int64 | uint64 | float64 | complex128
}

type plain interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// As takes bytes for numbers, without a copy. The debuggee's byte order is ours.
func As[T plain | complex64 | complex128](data []byte) []T {
	var zero T
	if len(data) < int(unsafe.Sizeof(zero)) { // even an unused pointer must not reach past its allocation
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}

// DTypeOf gives the type that is stored as a wide one is.
func DTypeOf[T Wide]() types.DType {
	switch any(*new(T)).(type) {
	case int64:
		return Int64
	case uint64:
		return Uint64
	case float64:
		return Float64
	}
	return Complex128
}

// Load fills a slice from packed numbers.
func Load[T Wide](to []T, dtype types.DType, data []byte) {
	switch to := any(to).(type) {
	case []int64:
		loadReal(to, dtype, data)
	case []uint64:
		loadReal(to, dtype, data)
	case []float64:
		loadReal(to, dtype, data)
	case []complex128:
		loadComplex(to, dtype, data)
	}
}

// Store packs numbers. A complex one loses its imaginary part in a real type.
func Store[T Wide](data []byte, dtype types.DType, from []T) {
	if dtype == Bool {
		for i, number := range from {
			data[i] = byte(oneIf(number != 0))
		}
		return
	}
	switch from := any(from).(type) {
	case []int64:
		storeReal(data, dtype, from)
	case []uint64:
		storeReal(data, dtype, from)
	case []float64:
		storeReal(data, dtype, from)
	case []complex128:
		storeComplex(data, dtype, from)
	}
}

func oneIf(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}

func convert[To, From plain](to []To, from []From) {
	from = from[:min(len(from), len(to))]
	for i, number := range from {
		to[i] = To(number)
	}
}

func loadReal[T plain](to []T, dtype types.DType, data []byte) {
	switch signed := dtype.Kind == types.KindSigned; {
	case dtype == Bool:
		for i := range to {
			to[i] = T(oneIf(data[i] != 0))
		}
	case dtype == Float64:
		convert(to, As[float64](data))
	case dtype == Float32:
		convert(to, As[float32](data))
	case dtype.Kind == types.KindFloat:
		for i, bits := range As[uint16](data)[:len(to)] {
			to[i] = T(float16.Frombits(bits).Float32())
		}
	case dtype.Size == 1:
		loadInteger[int8, uint8](to, data, signed)
	case dtype.Size == 2:
		loadInteger[int16, uint16](to, data, signed)
	case dtype.Size == 4:
		loadInteger[int32, uint32](to, data, signed)
	default:
		loadInteger[int64, uint64](to, data, signed)
	}
}

func loadInteger[Signed, Unsigned, T plain](to []T, data []byte, signed bool) {
	if signed {
		convert(to, As[Signed](data))
	} else {
		convert(to, As[Unsigned](data))
	}
}

func loadComplex(to []complex128, dtype types.DType, data []byte) {
	switch {
	case dtype == Complex128:
		copy(to, As[complex128](data))
	case dtype.Kind == types.KindComplex:
		for i, number := range As[complex64](data)[:len(to)] {
			to[i] = complex128(number)
		}
	default:
		reals := make([]float64, len(to))
		loadReal(reals, dtype, data)
		for i, number := range reals {
			to[i] = complex(number, 0)
		}
	}
}

func storeReal[T plain](data []byte, dtype types.DType, from []T) {
	switch {
	case dtype == Float64:
		convert(As[float64](data), from)
	case dtype == Float32:
		convert(As[float32](data), from)
	case dtype.Kind == types.KindFloat:
		for i, number := range from {
			As[uint16](data)[i] = uint16(types.FloatType{Layout: types.Layout{Bytes: 2}}.Bits(float64(number)))
		}
	case dtype.Kind == types.KindComplex:
		numbers := make([]complex128, len(from))
		for i, number := range from {
			numbers[i] = complex(float64(number), 0)
		}
		storeComplex(data, dtype, numbers)
	case dtype.Size == 1:
		convert(As[int8](data), from)
	case dtype.Size == 2:
		convert(As[int16](data), from)
	case dtype == types.DType{Kind: types.KindSigned, Size: 4}:
		convert(As[int32](data), from)
	case dtype.Size == 4:
		convert(As[uint32](data), from)
	case dtype == Int64:
		convert(As[int64](data), from)
	default:
		convert(As[uint64](data), from)
	}
}

func storeComplex(data []byte, dtype types.DType, from []complex128) {
	switch {
	case dtype == Complex128:
		copy(As[complex128](data), from)
	case dtype.Kind == types.KindComplex:
		for i, number := range from {
			As[complex64](data)[i] = complex64(number)
		}
	default:
		reals := make([]float64, len(from))
		for i, number := range from {
			reals[i] = real(number)
		}
		storeReal(data, dtype, reals)
	}
}
