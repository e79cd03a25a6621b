package ndarray

import "github.com/dap-numba/dap-numba/types"

// block is some packed numbers.
type block struct {
	dtype types.DType
	data  []byte
}

// loop computes a block from others of as many elements.
type loop func(out block, in []block)

// stretch is how many numbers are widened at once: few enough for the fastest cache.
const stretch = 512

// widened makes a loop of a function over wide numbers.
func widened[T, R Wide](apply func(out []R, in [][]T)) loop {
	return func(out block, in []block) {
		count := len(out.data) / int(out.dtype.Size)
		results, operands := make([]R, min(count, stretch)), make([][]T, len(in))
		for i := range operands {
			operands[i] = make([]T, len(results))
		}
		for done := 0; done < count; done += stretch {
			length := min(count-done, stretch)
			for i, operand := range in {
				Load(operands[i][:length], operand.dtype, operand.data[done*int(operand.dtype.Size):])
			}
			apply(results[:length], operands)
			Store(out.data[done*int(out.dtype.Size):], out.dtype, results[:length])
		}
	}
}

func unary[T, R Wide](f func(T) R) loop {
	return widened(func(out []R, in [][]T) {
		for i, x := range in[0][:len(out)] {
			out[i] = f(x)
		}
	})
}

func binary[T, R Wide](f func(T, T) R) loop {
	return widened(func(out []R, in [][]T) {
		right := in[1][:len(out)]
		for i, x := range in[0][:len(out)] {
			out[i] = f(x, right[i])
		}
	})
}

// loops has one for each kind of operand, or nil where an operation is not defined.
type loops struct{ boolean, signed, unsigned, float, complex loop }

func (l loops) of(dtype types.DType) loop {
	return map[types.NumberKind]loop{
		types.KindBool: l.boolean, types.KindSigned: l.signed, types.KindUnsigned: l.unsigned, types.KindFloat: l.float, types.KindComplex: l.complex,
	}[dtype.Kind]
}

func same[T Wide](x T) T { return x }

var copying = loops{unary(same[int64]), unary(same[int64]), unary(same[uint64]), unary(same[float64]), unary(same[complex128])}

// Cast is astype.
func Cast(numbers types.Numbers, to types.DType) (types.Numbers, error) {
	if numbers.DType == to {
		return numbers, nil
	}
	return elementwise(to, copying.of(numbers.DType), numbers)
}

// MapIntegers applies a function to each of some integers.
func MapIntegers(numbers types.Numbers, f func(int64) int64) (types.Numbers, error) {
	return elementwise(Int64, unary(f), numbers)
}

func choose[T Wide](out []T, in [][]T) {
	for i := range out {
		if out[i] = in[2][i]; in[0][i] != 0 {
			out[i] = in[1][i]
		}
	}
}

var choosing = loops{widened(choose[int64]), widened(choose[int64]), widened(choose[uint64]), widened(choose[float64]), widened(choose[complex128])}

// Where takes from one array where a condition holds, and from another elsewhere.
func Where(condition, yes, no types.Numbers) (types.Numbers, error) {
	condition, err := Cast(condition, Bool)
	if err != nil {
		return condition, err
	}
	dtype := Promote(yes.DType, no.DType)
	return elementwise(dtype, choosing.of(dtype), condition, yes, no)
}

// Part is the real or the imaginary part. That of a complex array is a view of it.
func Part(numbers types.Numbers, imaginary bool) types.Numbers {
	switch {
	case numbers.DType.Kind == types.KindComplex:
		numbers.DType = RealOf(numbers.DType)
		numbers.Element = elementOf(numbers.DType)
		numbers.Addr += uint64(oneIf(imaginary)) * numbers.DType.Size
	case imaginary:
		numbers.Strided = broadcast(Scalar(numbers.DType, int64(0)).Strided, numbers.Shape)
	}
	return numbers
}
