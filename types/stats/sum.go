package stats

import (
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// pairwise adds in the order that NumPy does, so that the last digits agree.
func pairwise[Total float32 | float64](numbers []float64) (total Total) {
	const lanes, longest = 8, 128
	if len(numbers) > longest {
		middle := half(int64(len(numbers)))
		return pairwise[Total](numbers[:middle]) + pairwise[Total](numbers[middle:])
	}
	if len(numbers) >= lanes {
		var a, b, c, d, e, f, g, h Total
		for ; len(numbers) >= lanes; numbers = numbers[lanes:] {
			a, b, c, d = a+Total(numbers[0]), b+Total(numbers[1]), c+Total(numbers[2]), d+Total(numbers[3])
			e, f, g, h = e+Total(numbers[4]), f+Total(numbers[5]), g+Total(numbers[6]), h+Total(numbers[7])
		}
		total = ((a + b) + (c + d)) + ((e + f) + (g + h))
	}
	for _, number := range numbers {
		total += Total(number)
	}
	return total
}

func adding[T ndarray.Wide]() fold[T, T] {
	return fold[T, T]{
		leaf: func(numbers []T, _ int64) (total T) {
			for _, number := range numbers {
				total += number
			}
			return total
		},
		merge: func(left, right T) T { return left + right },
	}
}

// sumFloats adds one row after another if the matrix is sideways, as NumPy does.
func sumFloats[Total float32 | float64](s *Scanner, m matrix) (types.Numbers, error) {
	f := fold[float64, Total]{
		leaf:  func(numbers []float64, _ int64) Total { return pairwise[Total](numbers) },
		merge: func(left, right Total) Total { return left + right },
	}
	if m.sideways {
		f = fold[float64, Total]{extend: addInOrder[Total]}
	}
	return reduce(s, "Sum", m, f, m.DType, func(total Total) float64 { return float64(total) })
}

func addInOrder[Total float32 | float64](total Total, numbers []float64) Total {
	for _, number := range numbers {
		total += Total(number)
	}
	return total
}

func itself[T any](x T) T { return x }

// Sum adds along some axes.
func (s *Scanner) Sum(numbers types.Numbers, axes []int) (types.Numbers, error) {
	return s.sum(arrange(numbers, ndarray.MemoryOrder(axes, numbers.Strided)))
}

func (s *Scanner) sum(m matrix) (types.Numbers, error) {
	switch numbers := m.Numbers; {
	case numbers.DType == ndarray.Float64:
		return sumFloats[float64](s, m)
	case numbers.DType.Kind == types.KindFloat:
		return sumFloats[float32](s, m)
	case numbers.DType.Kind == types.KindComplex:
		return reduce(s, "Sum", m, adding[complex128](), numbers.DType, itself)
	case numbers.DType.Kind == types.KindUnsigned:
		return reduce(s, "Sum", m, adding[uint64](), ndarray.Uint64, itself)
	}
	return reduce(s, "Sum", m, adding[int64](), ndarray.Int64, itself)
}

// CountNonzero counts along some axes.
func (s *Scanner) CountNonzero(numbers types.Numbers, axes []int) (types.Numbers, error) {
	truths, err := ndarray.Cast(numbers, ndarray.Bool)
	if err != nil {
		return truths, err
	}
	return s.Sum(truths, axes)
}

// Any says along some axes whether any number is true.
func (s *Scanner) Any(numbers types.Numbers, axes []int) (types.Numbers, error) {
	counts, err := s.CountNonzero(numbers, axes)
	if err != nil {
		return counts, err
	}
	return ndarray.Cast(counts, ndarray.Bool)
}

// All says along some axes whether every number is true.
func (s *Scanner) All(numbers types.Numbers, axes []int) (types.Numbers, error) {
	counts, err := s.CountNonzero(numbers, axes)
	if err != nil {
		return counts, err
	}
	return ndarray.Apply("equal", counts, ndarray.Scalar(ndarray.Int64, lengthOf(numbers, axes)))
}

func lengthOf(numbers types.Numbers, axes []int) int64 {
	return ndarray.Permute(numbers.Strided, axes).Count()
}

// Mean averages along some axes.
func (s *Scanner) Mean(numbers types.Numbers, axes []int) (types.Numbers, error) {
	dtype := numbers.DType
	if !ndarray.IsInexact(dtype) {
		dtype = ndarray.Float64
	}
	widened, err := ndarray.Cast(numbers, ndarray.Promote(dtype, ndarray.Float32))
	if err != nil {
		return widened, err
	}
	return s.quotient(widened, axes, ndarray.Scalar(ndarray.Int64, lengthOf(numbers, axes)), dtype)
}

// quotient divides a sum.
func (s *Scanner) quotient(numbers types.Numbers, axes []int, divisor types.Numbers, dtype types.DType) (types.Numbers, error) {
	result, err := s.Sum(numbers, axes)
	if err == nil {
		result, err = ndarray.Apply("divide", result, divisor)
	}
	if err != nil {
		return result, err
	}
	return ndarray.Cast(result, dtype)
}

// Variance takes two passes, as NumPy does. The divisor is the count less ddof.
func (s *Scanner) Variance(numbers types.Numbers, axes []int, ddof float64) (types.Numbers, error) {
	mean, err := s.Mean(numbers, axes)
	if err != nil {
		return mean, err
	}
	deviations, err := ndarray.Apply("subtract", numbers, KeepAxes(mean, axes))
	if err == nil && deviations.DType.Kind == types.KindComplex {
		deviations, err = ndarray.Apply("absolute", deviations)
	}
	if err == nil {
		deviations, err = ndarray.Apply("square", deviations)
	}
	if err != nil {
		return deviations, err
	}
	return s.quotient(deviations, axes, ndarray.Scalar(ndarray.Float64, max(float64(lengthOf(numbers, axes))-ddof, 0)), deviations.DType)
}

// KeepAxes puts the axes that were reduced back, with a length of 1.
func KeepAxes(result types.Numbers, axes []int) types.Numbers {
	for _, axis := range slices.Sorted(slices.Values(axes)) {
		result.Shape, result.Strides = slices.Insert(slices.Clip(result.Shape), axis, 1), slices.Insert(slices.Clip(result.Strides), axis, 0)
	}
	return result
}

// SumInOrder adds along the first axis one element after another, as a loop would.
func (s *Scanner) SumInOrder(numbers types.Numbers) (types.Numbers, error) {
	m := arrange(numbers, []int{0})
	m.sideways = true
	return s.sum(m)
}

// withoutNaN has zeros in their place, and says where the other numbers are.
func withoutNaN(numbers types.Numbers) (replaced, others types.Numbers, err error) {
	if others, err = ndarray.Apply("equal", numbers, numbers); err == nil {
		replaced, err = ndarray.Where(others, numbers, ndarray.Scalar(numbers.DType, 0.0))
	}
	return replaced, others, err
}

// NaNSum leaves NaN out.
func (s *Scanner) NaNSum(numbers types.Numbers, axes []int) (types.Numbers, error) {
	replaced, _, err := withoutNaN(numbers)
	if err != nil {
		return replaced, err
	}
	return s.Sum(replaced, axes)
}

// NaNMean leaves NaN out.
func (s *Scanner) NaNMean(numbers types.Numbers, axes []int) (types.Numbers, error) {
	if !ndarray.IsInexact(numbers.DType) {
		return s.Mean(numbers, axes)
	}
	replaced, others, err := withoutNaN(numbers)
	if err == nil {
		others, err = s.Sum(others, axes)
	}
	if err != nil {
		return replaced, err
	}
	return s.quotient(replaced, axes, others, numbers.DType)
}
