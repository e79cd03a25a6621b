package numba

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

func (v array) info() types.Group {
	attribute := func(name string) types.Field {
		value, _ := v.Attribute(name)
		return types.Field{Name: name, Access: "." + name, Value: value}
	}
	bytes, _ := product(v.Shape, int64(v.Element.Size()))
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

func (v array) address() types.Value {
	return types.Text{Type: "uintp", Text: fmt.Sprintf("%#x", v.Addr)}
}

func (v array) Attribute(name string) (types.Value, bool) {
	count := func(factor int64) (types.Value, bool) {
		total, ok := product(v.Shape, factor)
		return types.NewInt("int64", total), ok
	}
	switch name {
	case "shape":
		return intTuple(v.Shape), true
	case "strides":
		return intTuple(v.Strides), true
	case "dtype":
		return types.Text{Type: "dtype", Text: v.whole.dtype}, true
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
func (v array) order() string {
	axes := make([]int, len(v.Shape))
	for axis := range axes {
		axes[axis] = axis
	}
	fortran := v.packedAlong(axes)
	slices.Reverse(axes)
	switch {
	case slices.Contains(v.Shape, 0) || v.packedAlong(axes):
		return "C"
	case fortran:
		return "F"
	}
	return "A"
}

// packedAlong reports whether the elements are adjacent when the axes vary in this order.
func (v array) packedAlong(axes []int) bool {
	stride := int64(v.Element.Size())
	for _, axis := range axes {
		if v.Shape[axis] != 1 && v.Strides[axis] != stride {
			return false
		}
		stride *= v.Shape[axis]
	}
	return true
}
