package stats

import (
	"math"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// summary is all that [stats] shows, from one pass. Only nans and firstNaN take any NaN into account.
type summary struct {
	count, nans, infinities, zeros int64
	firstNaN                       int64
	sum                            float64
	squares                        float64 // of the deviations from the mean
}

// summaryOf has the extremes too, which a float64 may not hold exactly.
type summaryOf[T ordered] struct {
	summary
	least, greatest found[T]
}

// bounds passes over NaN, which fails every comparison. The first number must not be one.
func bounds[T ordered](numbers []T) (leastAt, greatestAt int, zeros int64) {
	least, greatest := numbers[0], numbers[0]
	for i, number := range numbers {
		if number < least {
			least, leastAt = number, i
		}
		if number > greatest {
			greatest, greatestAt = number, i
		}
	}
	if least <= 0 && greatest >= 0 {
		for _, number := range numbers {
			zeros += oneIf(number == 0)
		}
	}
	return leastAt, greatestAt, zeros
}

func oneIf(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}

func summarise[T ordered](numbers []T, position int64) (s summaryOf[T]) {
	first := 0
	for first < len(numbers)-1 && isNaN(numbers[first]) {
		first++
	}
	least, greatest, zeros := bounds(numbers[first:])
	s.least = found[T]{numbers[first+least], position + int64(first+least)}
	s.greatest = found[T]{numbers[first+greatest], position + int64(first+greatest)}

	floats, isFloat := any(numbers).([]float64)
	if !isFloat {
		scratch := types.Borrow(8 * int64(len(numbers)))
		defer scratch.Return()
		floats = ndarray.As[float64](scratch.Data)
		for i, number := range numbers {
			floats[i] = float64(number)
		}
	}
	s.summary = moments(floats, position)
	s.zeros = zeros
	return s
}

// moments overwrites the numbers.
func moments(numbers []float64, position int64) (s summary) {
	if s.sum = pairwise[float64](numbers); s.sum-s.sum != 0 { // only then can there be a NaN or an infinity
		kept := numbers[:0]
		for i, number := range numbers {
			if !math.IsNaN(number) {
				kept, s.infinities = append(kept, number), s.infinities+oneIf(math.IsInf(number, 0))
			} else if s.nans++; s.nans == 1 {
				s.firstNaN = position + int64(i)
			}
		}
		numbers, s.sum = kept, pairwise[float64](kept)
	}
	s.count = int64(len(numbers))
	mean := s.mean()
	for i, number := range numbers {
		numbers[i] = (number - mean) * (number - mean)
	}
	s.squares = pairwise[float64](numbers)
	return s
}

func (s summary) mean() float64      { return s.sum / float64(s.count) }
func (s summary) deviation() float64 { return math.Sqrt(s.squares / float64(s.count)) }

func mergeSummaries[T ordered](left, right summaryOf[T]) summaryOf[T] {
	if beats(Extreme{SkipNaN: true}, right.least.number, left.least.number, less) {
		left.least = right.least
	}
	if beats(Extreme{SkipNaN: true, Greatest: true}, right.greatest.number, left.greatest.number, less) {
		left.greatest = right.greatest
	}
	if left.nans == 0 {
		left.firstNaN = right.firstNaN
	}
	if left.count > 0 && right.count > 0 { // each part's squares are about its own mean
		gap := right.mean() - left.mean()
		left.squares += gap * gap * (float64(left.count) * float64(right.count) / float64(left.count+right.count))
	}
	left.sum, left.squares = left.sum+right.sum, left.squares+right.squares
	left.count, left.nans = left.count+right.count, left.nans+right.nans
	left.infinities, left.zeros = left.infinities+right.infinities, left.zeros+right.zeros
	return left
}

// survey summarises an array of real numbers that is not empty, and says where its extremes are.
func survey[T ordered](s *Scanner, numbers types.Numbers) (_ summary, leastAt, greatestAt int64, err error) {
	var total summaryOf[T]
	err = s.run("Statistics", numbers.Count(), func(pass *scan) (err error) {
		total, err = fold[T, summaryOf[T]]{leaf: summarise[T], merge: mergeSummaries[T]}.whole(pass, numbers)
		return err
	})
	return total.summary, total.least.at, total.greatest.at, err
}
