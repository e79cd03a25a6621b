package stats

import (
	"context"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// fold reduces numbers to a state.
type fold[T ndarray.Wide, S any] struct {
	// leaf takes neighbours, which it may overwrite, and the position of the first.
	leaf  func(numbers []T, position int64) S
	merge func(left, right S) S
	// extend, if set, replaces both: each row is taken from start to end, beginning with the zero state.
	extend func(state S, numbers []T) S
}

// matrix is an array whose first axes number the rows, and the rest the columns. It is read in tiles.
type matrix struct {
	types.Numbers
	rowAxes       int
	rows, columns int64
	height, width int64
	// sideways means that neighbours in memory are in different rows.
	sideways bool
}

func matrixOf(numbers types.Numbers, rowAxes int) matrix {
	m := matrix{Numbers: numbers, rowAxes: rowAxes, sideways: fastestAxis(numbers.Strided) < rowAxes}
	m.rows, m.columns = types.Strided{Shape: numbers.Shape[:rowAxes]}.Count(), types.Strided{Shape: numbers.Shape[rowAxes:]}.Count()
	m.width = ndarray.BlockLength
	if m.sideways {
		const tallest = 1024 // two pages of float64 in each read
		m.width /= max(min(m.rows, tallest), 1)
	}
	m.height = ndarray.BlockLength / max(min(m.width, m.columns), 1)
	return m
}

// fastestAxis has the nearest neighbours in memory. If none has any, it is past the last.
func fastestAxis(view types.Strided) int {
	fastest := len(view.Shape)
	for axis := range view.Shape {
		if reach := ndarray.Reach(view, axis); reach != 0 && (fastest == len(view.Shape) || reach <= ndarray.Reach(view, fastest)) {
			fastest = axis
		}
	}
	return fastest
}

// unreadable is an error of the array's, and not of the request's.
type unreadable struct{ error }

// tile puts the state of each row of one in states.
func (f fold[T, S]) tile(s *scan, m matrix, rows, columns types.Interval, states []S) error {
	count, wide := rows.Len()*columns.Len(), ndarray.DTypeOf[T]()
	packed := types.Borrow(count * int64(m.DType.Size))
	defer packed.Return()
	if err := m.ReadTile(packed.Data, m.rowAxes, rows, columns); err != nil {
		return unreadable{err}
	}
	numbers := ndarray.As[T](packed.Data)
	if m.DType != wide {
		widened := types.Borrow(count * int64(wide.Size))
		defer widened.Return()
		numbers = ndarray.As[T](widened.Data)
		ndarray.Load(numbers, m.DType, packed.Data)
	}
	for i := range rows.Len() {
		row := numbers[i*columns.Len():][:columns.Len()]
		if f.extend != nil {
			states[i] = f.extend(states[i], row)
		} else {
			states[i] = f.leaf(row, (rows.Start+i)*m.columns+columns.Start)
		}
	}
	s.advance(count)
	return nil
}

// band gives the state of each of some whole rows.
func (f fold[T, S]) band(s *scan, m matrix, rows types.Interval) ([]S, error) {
	if f.extend != nil {
		return f.bandInOrder(s, m, rows)
	}
	return divide(s, types.Interval{End: m.columns}, m.width,
		func(columns types.Interval) ([]S, error) {
			states := make([]S, rows.Len())
			return states, f.tile(s, m, rows, columns, states)
		},
		func(left, right []S) []S {
			for i := range left {
				left[i] = f.merge(left[i], right[i])
			}
			return left
		})
}

func (f fold[T, S]) bandInOrder(s *scan, m matrix, rows types.Interval) ([]S, error) {
	states := make([]S, rows.Len())
	for start := int64(0); start < m.columns; start += m.width {
		if s.ctx.Err() != nil {
			return nil, context.Cause(s.ctx)
		}
		columns := types.Interval{Start: start, End: min(start+m.width, m.columns)}
		if err := f.tile(s, m, rows, columns, states); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// byRow passes on the states of all rows, some at a time, from any goroutine.
func (f fold[T, S]) byRow(s *scan, m matrix, emit func(firstRow int64, states []S)) error {
	_, err := divide(s, types.Interval{End: m.rows}, m.height, func(rows types.Interval) (none struct{}, err error) {
		states, err := f.band(s, m, rows)
		emit(rows.Start, states)
		return none, err
	}, func(none, _ struct{}) struct{} { return none })
	return err
}

// whole reduces an array that is not empty. Positions and merges follow C order, while reads follow memory.
func (f fold[T, S]) whole(s *scan, numbers types.Numbers) (S, error) {
	rowAxes := fastestAxis(numbers.Strided) + 1
	if rowAxes >= len(numbers.Shape) || (types.Strided{Shape: numbers.Shape[rowAxes:]}).Count() == 1 {
		rowAxes = 0
	}
	m := matrixOf(numbers, rowAxes)
	return divide(s, types.Interval{End: m.rows}, m.height, func(rows types.Interval) (total S, err error) {
		states, err := f.band(s, m, rows)
		if err != nil {
			return total, err
		}
		total = states[0]
		for _, state := range states[1:] {
			total = f.merge(total, state)
		}
		return total, nil
	}, f.merge)
}

// arrange makes the axes to reduce the columns.
func arrange(numbers types.Numbers, axes []int) matrix {
	kept := slices.DeleteFunc(ndarray.Axes(len(numbers.Shape)), func(axis int) bool { return slices.Contains(axes, axis) })
	numbers.Strided = ndarray.Permute(numbers.Strided, slices.Concat(kept, axes))
	return matrixOf(numbers, len(kept))
}

// reduce makes an array with a number for each row.
func reduce[T, R ndarray.Wide, S any](s *Scanner, title string, m matrix, f fold[T, S], dtype types.DType, finish func(S) R) (types.Numbers, error) {
	data, err := s.allocate(m.rows, dtype.Size)
	if err != nil {
		return types.Numbers{}, err
	}
	emit := func(firstRow int64, states []S) {
		results := make([]R, len(states))
		for i, state := range states {
			results[i] = finish(state)
		}
		ndarray.Store(data[firstRow*int64(dtype.Size):], dtype, results)
	}
	err = s.run(title, m.Count(), func(pass *scan) error {
		if m.rows != 1 || m.columns == 0 || f.extend != nil {
			return f.byRow(pass, m, emit)
		}
		total, err := f.whole(pass, m.Numbers)
		emit(0, []S{total})
		return err
	})
	return ndarray.Hold(dtype, m.Shape[:m.rowAxes], data), err
}
