package numba

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// The words of an array's header. The shape follows, then the strides.
const (
	itemSizeWord = 3
	dataWord     = 4
	shapeWord    = 5
	maxRank      = 64 // NumPy's limit
)

type arrayType struct {
	types.Layout
	element  types.Type
	label    string // the element type, briefly
	dtype    string
	rank     int
	rowNames []string
	readOnly bool
	// inlineShape is set for a sub-array, which lies inside its record and has no header.
	inlineShape []int64
}

func (c *Catalogue) arrayType(d *Description) types.Type {
	layout := types.Layout{Label: d.Name, Bytes: d.Size}
	inline := d.Kind == "sub-array"
	of := c.description(d.Of)
	if of == nil || d.Rank < 0 || d.Rank > maxRank || len(d.RowNames) < d.Rank-1 || inline && len(d.Shape) != d.Rank {
		return types.Opaque{Layout: layout, Reason: "the array's description is incomplete"}
	}
	t := &arrayType{Layout: layout, element: c.Type(d.Of), label: d.Text, dtype: d.Text, rank: d.Rank, rowNames: d.RowNames, readOnly: d.ReadOnly}
	if inline {
		t.inlineShape = append([]int64{}, d.Shape...)
	}
	switch of.Kind {
	case "record":
		t.label = "record"
	case "fixed bytes":
		t.label = fmt.Sprint("S", of.Size)
	case "fixed string":
		t.label = fmt.Sprint("U", of.Size/4)
	}
	return t
}

func (t *arrayType) At(mem types.Memory, addr uint64) types.Value {
	if t.readOnly {
		mem = types.ReadOnly(mem, "the array is read-only")
	}
	view := types.Strided{Memory: mem, Addr: addr, Element: t.element, Shape: t.inlineShape}
	if t.inlineShape != nil {
		view.Strides = types.Contiguous(t.element.Size(), view.Shape)
	} else {
		header, err := types.ReadWords(mem, addr, shapeWord+2*t.rank)
		if err != nil {
			return types.Unavailablef(t, "%v", err)
		}
		if size := header[itemSizeWord]; uint64(size) != t.element.Size() {
			return types.Unavailablef(t, "not a valid array: its items have %d bytes, not %d", size, t.element.Size())
		}
		view.Addr = uint64(header[dataWord])
		view.Shape, view.Strides = header[shapeWord:shapeWord+t.rank], header[shapeWord+t.rank:]
	}
	if _, ok := product(view.Shape, int64(t.element.Size())); !ok {
		return types.Unavailablef(t, "not a valid array: its shape is %v", view.Shape)
	}
	return array{view, t}
}

// product multiplies a shape by a factor. It fails on a negative length or an overflow.
func product(shape []int64, factor int64) (int64, bool) {
	if slices.ContainsFunc(shape, func(length int64) bool { return length < 0 }) {
		return 0, false
	}
	if slices.Contains(shape, 0) {
		return 0, true
	}
	for _, length := range shape {
		high, low := bits.Mul64(uint64(factor), uint64(length))
		if high != 0 || low > math.MaxInt64 {
			return 0, false
		}
		factor = int64(low)
	}
	return factor, true
}

// array is a whole array, or what is left of one after indexing its first axes.
type array struct {
	types.Strided
	whole *arrayType
}

func (v array) TypeName() string {
	if indexed := v.whole.rank - len(v.Shape); indexed > 0 {
		return v.whole.rowNames[indexed-1]
	}
	return v.whole.Label
}

func (v array) Format(line *types.Line)         { v.FormatAs(line, v.whole.label) }
func (v array) FormatEmbedded(line *types.Line) { v.FormatElements(line) }

func (v array) Item(i int64) types.Value {
	row := v.Slice(i)
	if len(row.Shape) == 0 {
		return row.First()
	}
	return array{row, v.whole}
}

// Array is a NumPy array, which a tuple of integers indexes.
type Array interface {
	// Select applies one index to each of the first axes.
	Select(indexes []int64) (types.Value, error)
}

// Select implements Array.
func (v array) Select(indexes []int64) (types.Value, error) {
	if len(indexes) > len(v.Shape) {
		return nil, fmt.Errorf("IndexError: too many indices for array: array is %d-dimensional, but %d were indexed",
			len(v.Shape), len(indexes))
	}
	for axis, i := range indexes {
		length := v.Len()
		if i < -length || i >= length {
			return nil, fmt.Errorf("IndexError: index %d is out of bounds for axis %d with size %d", i, axis, length)
		}
		if i < 0 {
			i += length
		}
		v.Strided = v.Slice(i)
	}
	if len(v.Shape) == 0 {
		return v.First(), nil
	}
	return v, nil
}

func (v array) Fields() []types.Field {
	info := types.Field{Name: "[info]", Value: v.info()}
	if len(v.Shape) == 0 {
		return []types.Field{{Name: "[()]", Access: "[()]", Value: v.First()}, info}
	}
	return []types.Field{info}
}
