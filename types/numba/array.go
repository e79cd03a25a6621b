package numba

import (
	"cmp"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/stats"
)

// The words of an array's header. The shape follows, then the strides.
const (
	itemSizeWord = 3
	dataWord     = 4
	shapeWord    = 5
)

type arrayType struct {
	types.Layout
	element  types.Type
	elements elements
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
	if of == nil || d.Rank < 0 || d.Rank > ndarray.MaxRank || len(d.RowNames) < d.Rank-1 || inline && len(d.Shape) != d.Rank {
		return types.Opaque{Layout: layout, Reason: "the array's description is incomplete"}
	}
	t := &arrayType{Layout: layout, element: c.build(d.Of), elements: elementsOf(of, d.Text), rank: d.Rank, rowNames: d.RowNames, readOnly: d.ReadOnly}
	if inline {
		t.inlineShape = append([]int64{}, d.Shape...)
	}
	return t
}

// elements names an array's element type: briefly, and as NumPy does.
type elements struct{ label, dtype string }

func elementsOf(d *Description, dtype string) elements {
	switch d.Kind {
	case "record":
		return elements{"record", dtype}
	case "fixed bytes":
		return elements{fmt.Sprint("S", d.Size), cmp.Or(dtype, fmt.Sprint("|S", d.Size))}
	case "fixed string":
		return elements{fmt.Sprint("U", d.Size/4), cmp.Or(dtype, fmt.Sprint("<U", d.Size/4))}
	}
	return elements{cmp.Or(dtype, d.Name), cmp.Or(dtype, d.Name)}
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
	if _, ok := ndarray.Product(view.Shape, int64(t.element.Size())); !ok {
		return types.Unavailablef(t, "not a valid array: its shape is %v", view.Shape)
	}
	return Array{view, t.Label, t.rowNames[:max(t.rank-1, 0)], t.elements}
}

// Array is a NumPy array: the program's, a view of one, or one that an expression computes.
type Array struct {
	types.Strided
	name     string
	rowNames []string // Numba's names for it when indexed once, twice, ...; a view has none
	elements elements
}

// TypeName implements types.Value.
func (v Array) TypeName() string { return v.name }

// Format implements types.Value.
func (v Array) Format(line *types.Line) { v.FormatAs(line, v.elements.label) }

// FormatEmbedded implements types.Embedded.
func (v Array) FormatEmbedded(line *types.Line) { v.FormatElements(line) }

// Item implements types.Sequence.
func (v Array) Item(i int64) types.Value {
	switch row := v.Slice(i); {
	case len(row.Shape) == 0:
		return row.First()
	case len(v.rowNames) == 0:
		return v.View(row)
	default:
		return Array{row, v.rowNames[0], v.rowNames[1:], v.elements}
	}
}

// Fields implements types.Composite.
func (v Array) Fields() (fields []types.Field) {
	if len(v.Shape) == 0 {
		fields = []types.Field{{Name: "[()]", Access: "[()]", Value: v.First()}}
	}
	fields = append(fields, types.Field{Name: "[info]", Value: v.info()})
	if numbers, ok := v.Numbers(); ok {
		fields = append(fields, stats.Row(stats.Subject{Numbers: numbers, Index: stats.Commas}))
	}
	return fields
}
