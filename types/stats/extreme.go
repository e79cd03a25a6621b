package stats

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// Extreme says which of min, max, argmin, argmax, nanmin and nanmax is wanted.
type Extreme struct {
	Greatest bool
	// Position gives where the first such number is, in C order among the axes reduced.
	Position bool
	// SkipNaN gives NaN only if there is nothing else. Otherwise the first NaN wins.
	SkipNaN bool
}

// found is a number and its position.
type found[T any] struct {
	number T
	at     int64
}

type ordered interface{ int64 | uint64 | float64 }

func isNaN[T ndarray.Wide](x T) bool { return x != x }

// beats reports whether a later number replaces the best so far.
func beats[T ndarray.Wide](e Extreme, later, best T, less func(x, y T) bool) bool {
	switch {
	case isNaN(later) || isNaN(best):
		return isNaN(later) != isNaN(best) && isNaN(best) == e.SkipNaN
	case e.Greatest:
		return less(best, later)
	}
	return less(later, best)
}

func less[T ordered](x, y T) bool { return x < y }

// search finds the best of some real numbers, looking closely only at those that may be.
func search[T ordered](e Extreme, numbers []T) (at int) {
	best := numbers[0]
	for i, number := range numbers {
		if e.Greatest && number <= best || !e.Greatest && number >= best {
			continue
		}
		if !isNaN(number) && !isNaN(best) || beats(e, number, best, less) {
			best, at = number, i
		}
	}
	return at
}

func searchComplex(e Extreme, numbers []complex128) (at int) {
	for i, number := range numbers {
		if beats(e, number, numbers[at], ndarray.ComplexLess) {
			at = i
		}
	}
	return at
}

func extreme[T ndarray.Wide](s *Scanner, e Extreme, m matrix, search func(Extreme, []T) int, less func(x, y T) bool) (types.Numbers, error) {
	f := fold[T, found[T]]{
		leaf: func(numbers []T, position int64) found[T] {
			i := search(e, numbers)
			return found[T]{numbers[i], position + int64(i)}
		},
		merge: func(left, right found[T]) found[T] {
			if beats(e, right.number, left.number, less) {
				return right
			}
			return left
		},
	}
	if e.Position {
		return reduce(s, "Search", m, f, ndarray.Int64, func(best found[T]) int64 { return best.at % m.columns })
	}
	return reduce(s, "Search", m, f, m.DType, func(best found[T]) T { return best.number })
}

// Extreme searches along some axes, which are in order.
func (s *Scanner) Extreme(e Extreme, numbers types.Numbers, axes []int) (types.Numbers, error) {
	if !e.Position {
		axes = ndarray.MemoryOrder(axes, numbers.Strided)
	}
	switch m := arrange(numbers, axes); {
	case m.columns == 0:
		return numbers, e.emptyError()
	case m.DType.Kind == types.KindComplex:
		return extreme(s, e, m, searchComplex, ndarray.ComplexLess)
	case m.DType.Kind == types.KindFloat:
		return extreme(s, e, m, search[float64], less)
	case m.DType.Kind == types.KindUnsigned:
		return extreme(s, e, m, search[uint64], less)
	default:
		return extreme(s, e, m, search[int64], less)
	}
}

func (e Extreme) emptyError() error {
	name := "min"
	if e.Greatest {
		name = "max"
	}
	switch {
	case e.Position:
		return errors.New("ValueError: attempt to get arg" + name + " of an empty sequence")
	case e.SkipNaN:
		name = "f" + name
	default:
		name += "imum"
	}
	return fmt.Errorf("ValueError: zero-size array to reduction operation %s which has no identity", name)
}

// FirstOutside finds, in C order, the first of some integers that is below least or above greatest.
func (s *Scanner) FirstOutside(numbers types.Numbers, least, greatest int64) (stray int64, ok bool, err error) {
	if numbers.Count() == 0 {
		return 0, false, nil
	}
	isOutside := func(number int64) bool { return number < least || number > greatest }
	err = s.run("Search", numbers.Count(), func(pass *scan) (err error) {
		stray, err = fold[int64, int64]{
			leaf: func(numbers []int64, _ int64) int64 { return numbers[max(slices.IndexFunc(numbers, isOutside), 0)] },
			merge: func(left, right int64) int64 {
				if isOutside(left) {
					return left
				}
				return right
			},
		}.whole(pass, numbers)
		return err
	})
	return stray, err == nil && isOutside(stray), err
}
