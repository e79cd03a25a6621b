package grid

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// mostColumns is where the arrays within a record are no longer given a column for each element.
const mostColumns = 4096

// Column is one value of a record: a field, or an element or a field of one.
type Column struct {
	// Name is as in "mass", "position[1]" or "inner.id".
	Name string
	// Path holds the names and the indexes that lead to it, as strings and int64s.
	Path   []any
	Offset uint64
	Type   types.Type
}

// Number gives the column's type as a plain number, if it is one.
func (c Column) Number() (types.Numbers, bool) {
	numeric, ok := c.Type.(types.NumericType)
	if !ok {
		return types.Numbers{}, false
	}
	number, ok := numeric.NumbersAt(nil, 0)
	return number, ok && len(number.Shape) == 0
}

// ErrNotRecords refuses what only records allow.
var ErrNotRecords = errors.New("the array's items are not records or structures, so they have no fields")

// recordsOf finds an array of records where it lies, so that it can be read in blocks.
func recordsOf(value types.Value) (types.Strided, bool) {
	regular, ok := value.(types.Regular)
	if !ok {
		return types.Strided{}, false
	}
	records := regular.Elements().Innermost()
	return records, types.PartsOf(records.Element) != nil && records.Element.Size() > 0
}

// Columns gives nil unless the items are records.
func (a Array) Columns() []Column {
	if types.PartsOf(a.Element) == nil {
		return nil
	}
	return appendColumns(nil, Column{Type: a.Element})
}

func appendColumns(columns []Column, whole Column) []Column {
	if len(columns) >= mostColumns && whole.Path != nil {
		return append(columns, whole)
	}
	if parts := types.PartsOf(whole.Type); parts != nil {
		for _, part := range parts {
			name := strings.TrimPrefix(whole.Name+".", ".") + part.Name
			columns = appendColumns(columns, Column{name, slices.Concat(whole.Path, []any{part.Name}), whole.Offset + part.Offset, part.Type})
		}
		return columns
	}
	block := types.BlockOf(whole.Type)
	if len(block.Shape) == 0 || block.Count() < 1 || block.Count() > int64(mostColumns-len(columns)) {
		return append(columns, whole)
	}
	for position := range block.Count() {
		element := Column{whole.Name, slices.Clone(whole.Path), whole.Offset, block.Element}
		for axis, i := range block.Unravel(position) {
			element.Name += fmt.Sprintf("[%d]", i)
			element.Path = append(element.Path, i)
			element.Offset += uint64(i * block.Strides[axis])
		}
		columns = appendColumns(columns, element)
	}
	return columns
}

// Table gives the records' values, with the Columns as a further, last axis.
func (a Array) Table() (Array, error) {
	columns := a.Columns()
	if columns == nil {
		return a, ErrNotRecords
	}
	shape := slices.Concat(a.Shape, []int64{int64(len(columns))})
	if err := checkShape(shape); err != nil {
		return a, err
	}
	element := cell{types.Layout{Bytes: 1}, a.Strided, columns}
	return Array{types.Numbers{Strided: types.Strided{Element: element, Shape: shape, Strides: types.Contiguous(1, shape)}}}, nil
}

// cell is a Table's element. Its address is its position in C order.
type cell struct {
	types.Layout
	records types.Strided
	columns []Column
}

func (t cell) At(_ types.Memory, position uint64) types.Value {
	count := uint64(len(t.columns))
	record, column := t.records, t.columns[position%count]
	for _, i := range record.Unravel(int64(position / count)) {
		record = record.Slice(i)
	}
	return column.Type.At(record.Memory, record.Addr+column.Offset)
}
