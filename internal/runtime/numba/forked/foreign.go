package forked

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

// foreignArray is a variable of a kernel's, or of C's, as NumPy sees it. A single number has no axes.
type foreignArray struct {
	Element element `json:"element"`
	Shape   []int64 `json:"shape"`
	Strides []int64 `json:"strides"`
	// Data, in hexadecimal, stands in for the Address of what does not lie in the program.
	Data string `json:"data,omitempty"`
}

// element is a Number, by NumPy's name for it, or a structure.
type element struct {
	Number  string   `json:"number,omitempty"`
	Members []member `json:"members,omitempty"`
	Size    uint64   `json:"size"`
}

type member struct {
	Name    string  `json:"name"`
	Offset  uint64  `json:"offset"`
	Element element `json:"element"`
	Shape   []int64 `json:"shape"`
}

const largestSent = 64 << 10

func describeForeign(field types.Field, program types.Memory) variable {
	described := variable{Name: field.Name}
	if missing, ok := field.Value.(types.Unavailable); ok {
		described.Unavailable = missing.Reason
		return described
	}
	view, item, ok := layoutOf(field.Value)
	if !ok {
		described.Unavailable = fmt.Sprintf("NumPy has nothing like this %s", field.Value.TypeName())
		return described
	}
	described.Address = view.Addr
	described.foreignArray = &foreignArray{Element: item, Shape: append([]int64{}, view.Shape...), Strides: append([]int64{}, view.Strides...)}
	start, end, _ := types.SpanOf(spanned{view})
	sample, same := make([]byte, min(end-start, largestSent)), make([]byte, min(end-start, largestSent))
	err := view.Memory.ReadMemory(sample, start)
	// A replayed kernel has memory of its own.
	liesInProgram := program.ReadMemory(same, start) == nil && bytes.Equal(sample, same)
	switch {
	case err != nil:
		described.Unavailable = err.Error()
	case liesInProgram && len(view.Shape) > 0:
		described.Spans = [][2]uint64{{start, end}}
	case end-start <= largestSent:
		described.Data = hex.EncodeToString(sample)
	default:
		described.Unavailable = "it does not lie in the program's memory"
	}
	return described
}

// spanned is a view as a value.
type spanned struct{ types.Strided }

func (spanned) TypeName() string   { return "" }
func (spanned) Format(*types.Line) {}

// layoutOf takes a number, a vector, a structure, or an array or a buffer of those.
func layoutOf(value types.Value) (view types.Strided, item element, ok bool) {
	if numbers, isNumbers := types.NumbersOf(value); isNumbers && numbers.Memory != nil {
		return numbers.Strided, element{Number: numbers.DType.String(), Size: numbers.DType.Size}, true
	}
	first, axes := value, []int64(nil)
	if items, isSequence := value.(types.Sequence); isSequence && items.Len() > 0 {
		first, axes = items.Item(0), []int64{items.Len()}
	}
	stored, isStored := first.(types.Stored)
	if !isStored {
		return view, item, false
	}
	typ, place := stored.Location()
	if numeric, isNumeric := typ.(types.NumericType); isNumeric && axes == nil {
		numbers, ok := numeric.NumbersAt(place.Memory, place.Addr)
		return numbers.Strided, element{Number: numbers.DType.String(), Size: numbers.DType.Size}, ok && place.Memory != nil
	}
	item, inner, ok := elementOf(typ)
	view = types.Strided{Memory: place.Memory, Addr: place.Addr, Element: typ, Shape: axes, Strides: types.Contiguous(typ.Size(), axes)}
	return view, item, ok && inner == nil && place.Memory != nil
}

// elementOf gives axes too for an array or a vector.
func elementOf(typ types.Type) (_ element, shape []int64, ok bool) {
	if numeric, isNumeric := typ.(types.NumericType); isNumeric {
		numbers, ok := numeric.NumbersAt(nil, 0)
		isPacked := len(numbers.Shape) < 2 || numbers.Strides[0] == types.Contiguous(numbers.DType.Size, numbers.Shape)[0]
		return element{Number: numbers.DType.String(), Size: numbers.DType.Size}, numbers.Shape, ok && isPacked
	}
	structure, isStruct := typ.(c.Struct)
	whole := element{Size: typ.Size()}
	for _, m := range structure.Members {
		_, isBitField := m.Type.(c.BitField)
		if part, shape, ok := elementOf(m.Type); ok && !isBitField {
			whole.Members = append(whole.Members, member{m.Name, m.Offset, part, shape})
		}
	}
	return whole, nil, isStruct && whole.Members != nil
}
