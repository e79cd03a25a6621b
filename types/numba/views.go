package numba

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// NumberType shows numbers as Numba's own of that type are shown.
func NumberType(dtype types.DType) types.Type {
	layout := types.Layout{Label: dtype.String(), Bytes: dtype.Size}
	switch dtype.Kind {
	case types.KindBool:
		return boolType{layout, 0xff}
	case types.KindFloat:
		return types.FloatType{Layout: layout}
	case types.KindComplex:
		return complexType{layout}
	}
	return types.IntType{Layout: layout, Signed: dtype.Kind == types.KindSigned}
}

// ArrayOf makes an array of numbers.
func ArrayOf(numbers types.Numbers) Array {
	numbers.Element = NumberType(numbers.DType)
	return Array{elements: elements{numbers.DType.String(), numbers.DType.String()}}.View(numbers.Strided)
}

// View gives other elements of the same type, and names the result as Numba's typeof would.
func (v Array) View(view types.Strided) Array {
	readOnly := ""
	if strings.HasPrefix(v.name, "readonly ") && !ndarray.IsTemporary(view) {
		readOnly = "readonly "
	}
	result := Array{Strided: view, elements: v.elements}
	result.name = fmt.Sprintf("%sarray(%s, %dd, %s)", readOnly, view.Element.Name(), len(view.Shape), result.order())
	return result
}

// FieldNames lists the fields, if the elements are records.
func (v Array) FieldNames() (names []string) {
	if record, ok := v.Element.(structureType); ok && record.kind == "record" {
		for _, m := range record.members {
			names = append(names, m.name)
		}
	}
	return names
}

// Field views one field of each record. The axes of a sub-array come after the array's own.
func (v Array) Field(name string) (Array, bool) {
	i := slices.Index(v.FieldNames(), name)
	if i < 0 {
		return v, false
	}
	field, view := v.Element.(structureType).members[i], v.Strided
	view.Addr, view.Element, v.elements = view.Addr+field.offset, field.typ, field.elements
	if inner, ok := field.typ.(*arrayType); ok && inner.inlineShape != nil {
		view.Shape = slices.Concat(view.Shape, inner.inlineShape)
		view.Strides = slices.Concat(view.Strides, types.Contiguous(inner.element.Size(), inner.inlineShape))
		view.Element, v.elements = inner.element, inner.elements
	}
	_, ok := ndarray.Product(view.Shape, int64(view.Element.Size()))
	return v.View(view), ok
}
