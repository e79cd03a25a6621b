package numba

import "github.com/dap-numba/dap-numba/types"

func (v boolValue) Location() (types.Type, types.Place) {
	return boolType{types.Layout{Label: "bool", Bytes: 1}, 0xff}, v.place
}

// Location implements types.Stored.
func (v Complex) Location() (types.Type, types.Place) {
	return complexType{types.Layout{Label: v.name, Bytes: 2 * v.re.Type.Bytes}}, v.re.Place
}
