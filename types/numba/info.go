package numba

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

func (v Array) info() types.Group {
	attribute := func(name string) types.Field {
		value, _ := v.Attribute(name)
		return types.Field{Name: name, Access: "." + name, Value: value}
	}
	if ndarray.IsTemporary(v.Strided) {
		return types.Group{Summary: "computed", Members: []types.Field{attribute("shape"), attribute("dtype"), attribute("nbytes")}}
	}
	bytes, _ := ndarray.Product(v.Shape, int64(v.Element.Size()))
	return types.Group{
		Summary: fmt.Sprintf("%d bytes, %s", bytes, v.order()),
		Members: []types.Field{
			attribute("shape"),
			attribute("dtype"),
			attribute("strides"),
			{Name: "layout", Value: types.Text{Text: v.order()}},
			attribute("nbytes"),
			{Name: "address", Access: ".ctypes.data", Value: v.address()},
		},
	}
}

func (v Array) address() types.Value {
	return types.Text{Type: "uintp", Text: fmt.Sprintf("%#x", v.Addr)}
}

// Attribute implements types.Attributer.
func (v Array) Attribute(name string) (types.Value, bool) {
	if (name == "strides" || name == "ctypes") && ndarray.IsTemporary(v.Strided) {
		return types.Unavailable{Reason: "a computed array lies nowhere in the program"}, true
	}
	count := func(factor int64) (types.Value, bool) {
		total, ok := ndarray.Product(v.Shape, factor)
		return types.NewInt("int64", total), ok
	}
	switch name {
	case "shape":
		return intTuple(v.Shape), true
	case "strides":
		return intTuple(v.Strides), true
	case "dtype":
		return types.Text{Type: "dtype", Text: v.elements.dtype}, true
	case "ndim":
		return types.NewInt("int64", int64(len(v.Shape))), true
	case "itemsize":
		return types.NewInt("int64", int64(v.Element.Size())), true
	case "size":
		return count(1)
	case "nbytes":
		return count(int64(v.Element.Size()))
	case "ctypes":
		return types.Group{Summary: "ctypes", Members: []types.Field{{Name: "data", Access: ".data", Value: v.address()}}}, true
	}
	return nil, false
}

// order classifies the real strides as Numba's typeof would: C, F, or A for any other.
func (v Array) order() string {
	switch {
	case ndarray.IsContiguous(v.Strided):
		return "C"
	case ndarray.IsContiguous(ndarray.Transpose(v.Strided)):
		return "F"
	}
	return "A"
}
