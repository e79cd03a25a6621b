package stats

import (
	"errors"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// RowName is the name of the row under an array.
const RowName = "[stats]"

// Subject is an array of numbers, and how its language writes them.
type Subject struct {
	types.Numbers
	// Index writes an element's indexes, as they would follow the array in an expression.
	Index func(indexes []int64) string
	// Lanes names the indexes of the last axis, if the elements are vectors.
	Lanes []types.Field
}

// Commas is Python's way to write indexes.
func Commas(indexes []int64) string {
	if len(indexes) == 0 {
		return "[()]"
	}
	texts := make([]string, len(indexes))
	for axis, i := range indexes {
		texts[axis] = strconv.FormatInt(i, 10)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// Row gives the field that scans an array when it is opened.
func Row(subject Subject) types.Field { return types.Field{Name: RowName, Value: subject.deferred()} }

func (s Subject) deferred() types.Deferred {
	return types.Deferred{Summary: "min, max, mean, NaNs…", Load: func(task types.Task) (types.Value, error) {
		rows, err := s.rows(&Scanner{Task: task})
		if errors.As(err, new(unreadable)) {
			rows, err = []types.Field{{Name: "elements", Value: types.Unavailable{Reason: err.Error()}}}, nil
		}
		return types.Group{Members: rows}, err
	}}
}

func (s Subject) rows(scanner *Scanner) (rows []types.Field, err error) {
	if s.DType.Kind == types.KindComplex {
		return s.partRows(), nil
	}
	var total summary
	var leastAt, greatestAt int64
	switch {
	case s.Count() == 0:
	case s.DType.Kind == types.KindFloat:
		total, leastAt, greatestAt, err = survey[float64](scanner, s.Numbers)
	case s.DType.Kind == types.KindUnsigned:
		total, leastAt, greatestAt, err = survey[uint64](scanner, s.Numbers)
	default:
		total, leastAt, greatestAt, err = survey[int64](scanner, s.Numbers)
	}
	if err != nil {
		return nil, err
	}
	add := func(name string, value types.Value) { rows = append(rows, types.Field{Name: name, Value: value}) }
	if total.count > 0 {
		note := ""
		if total.nans > 0 {
			note = " (ignoring NaN)"
		}
		add("min", s.element(leastAt, note))
		add("max", s.element(greatestAt, note))
		add("mean", annotated{types.NewFloat("", total.mean()), note})
		add("std", annotated{types.NewFloat("", total.deviation()), note})
	}
	add("NaNs", types.NewInt("", total.nans))
	add("infinities", types.NewInt("", total.infinities))
	add("zeros", types.NewInt("", total.zeros))
	if total.nans > 0 {
		add("first NaN", types.Text{Text: s.Index(s.Unravel(total.firstNaN))})
	}
	return append(rows, s.laneRows()...), nil
}

func (s Subject) element(position int64, note string) types.Value {
	view, indexes := s.Strided, s.Unravel(position)
	for _, i := range indexes {
		view = view.Slice(i)
	}
	return annotated{view.First(), " at " + s.Index(indexes) + note}
}

// partRows stand in for the figures of complex numbers, which have no order.
func (s Subject) partRows() (rows []types.Field) {
	for _, name := range []string{"real", "imag"} {
		part := Subject{Numbers: ndarray.Part(s.Numbers, name == "imag"), Index: s.Index}
		part.Element = types.FloatType{Layout: types.Layout{Label: part.DType.String(), Bytes: part.DType.Size}}
		rows = append(rows, types.Field{Name: name, Value: part.deferred()})
	}
	return rows
}

func (s Subject) laneRows() (rows []types.Field) {
	last := len(s.Shape) - 1
	for i, lane := range s.Lanes {
		one := Subject{Numbers: s.Numbers, Index: func(indexes []int64) string { return s.Index(append(indexes, int64(i))) }}
		one.Addr += uint64(int64(i) * s.Strides[last])
		one.Shape, one.Strides = s.Shape[:last], s.Strides[:last]
		rows = append(rows, types.Field{Name: lane.Name, SortedName: lane.SortedName, Value: one.deferred()})
	}
	return rows
}

// annotated is a value with some words after it.
type annotated struct {
	types.Value
	note string
}

func (a annotated) Format(line *types.Line) {
	a.Value.Format(line)
	line.Text(a.note)
}
