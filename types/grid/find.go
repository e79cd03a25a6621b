package grid

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

var targets = map[string]func(float64) bool{
	"nan":       math.IsNaN,
	"inf":       func(number float64) bool { return math.IsInf(number, 0) },
	"nonfinite": func(number float64) bool { return !IsFinite(number) },
}

var errFound = errors.New("found")

// Find gives the indexes of the next element of a kind in C order, going round at the end, or nil if
// there is none. Without indexes to search after, it starts with the first element.
func (a Array) Find(work Work, what string, after []int64) ([]int64, error) {
	matches, known := targets[what]
	if !known {
		return nil, fmt.Errorf(`what to find must be "nan", "inf" or "nonfinite", not %.40q`, what)
	}
	if !a.IsNumeric() {
		return nil, ErrNotNumeric
	}
	start, err := a.positionAfter(after)
	if err != nil || a.DType.Kind != types.KindFloat && a.DType.Kind != types.KindComplex {
		return nil, err
	}
	var floats []float64
	turn := 1 - float64(start)/float64(max(a.Count(), 1))
	for _, leg := range []struct {
		from, to int64
		work     Work
	}{{start, a.Count(), work.part(0, turn)}, {0, start, work.part(turn, 1)}} {
		position := leg.from
		err := a.scanRange(leg.work, leg.from, leg.to, func(data []byte) error {
			floats = toFloats(floats, data, a.DType)
			if i := slices.IndexFunc(floats, matches); i >= 0 {
				position += int64(i)
				return errFound
			}
			position += int64(len(floats))
			return nil
		})
		if errors.Is(err, errFound) {
			return a.Unravel(position), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (a Array) positionAfter(indexes []int64) (position int64, err error) {
	if indexes == nil {
		return 0, nil
	}
	if len(indexes) != len(a.Shape) {
		return 0, fmt.Errorf("after has %d indexes, but the selection has %d axes", len(indexes), len(a.Shape))
	}
	for axis, i := range indexes {
		if i < 0 || i >= a.Shape[axis] {
			return 0, fmt.Errorf("index %d is out of bounds for axis %d with size %d", i, axis, a.Shape[axis])
		}
		position = position*a.Shape[axis] + i
	}
	return position + 1, nil
}
