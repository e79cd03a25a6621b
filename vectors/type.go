// Package vectors holds the vector types of OpenCL C: 11 element types in 5 widths.
//
// A 3-vector takes the room of 4 lanes. The fourth is padding, and is never shown.
package vectors

import (
	"slices"
	"strconv"

	"github.com/dap-numba/dap-numba/types"
)

// Widths are the numbers of lanes that a vector can have.
var Widths = []int{2, 3, 4, 8, 16}

// Elements are the types that a lane can have. The 8-bit ones are numbers, not characters.
var Elements = []types.Type{
	integer("char", 1, true), integer("uchar", 1, false),
	integer("short", 2, true), integer("ushort", 2, false),
	integer("int", 4, true), integer("uint", 4, false),
	integer("long", 8, true), integer("ulong", 8, false),
	float("half", 2), float("float", 4), float("double", 8),
}

func integer(name string, size uint64, signed bool) types.Type {
	return types.IntType{Layout: types.Layout{Label: name, Bytes: size}, Signed: signed, HexAsBits: true}
}

func float(name string, size uint64) types.Type {
	return types.FloatType{Layout: types.Layout{Label: name, Bytes: size}}
}

// Type is a vector type.
type Type struct {
	Element types.Type
	Lanes   int
	// Alias, if set, is the program's own name for the type, such as cl_float4.
	Alias string
}

// Parse recognises an OpenCL C name such as float4.
func Parse(name string) (Type, bool) {
	for _, element := range Elements {
		for _, lanes := range Widths {
			if t := (Type{Element: element, Lanes: lanes}); t.Name() == name {
				return t, true
			}
		}
	}
	return Type{}, false
}

// Class is the kind of number in a lane.
type Class int

// The classes of element.
const (
	Signed Class = iota
	Unsigned
	Floating
)

func classOf(element types.Type) Class {
	switch integer, ok := element.(types.IntType); {
	case !ok:
		return Floating
	case integer.Signed:
		return Signed
	}
	return Unsigned
}

// Of finds the vector with lanes of a class and size in bytes.
func Of(class Class, size uint64, lanes int) (Type, bool) {
	i := slices.IndexFunc(Elements, func(element types.Type) bool { return classOf(element) == class && element.Size() == size })
	if i < 0 || !slices.Contains(Widths, lanes) {
		return Type{}, false
	}
	return Type{Element: Elements[i], Lanes: lanes}, true
}

// Name implements types.Type.
func (t Type) Name() string {
	if t.Alias != "" {
		return t.Alias
	}
	return t.Element.Name() + strconv.Itoa(t.Lanes)
}

// Size implements types.Type. It includes a 3-vector's padding.
func (t Type) Size() uint64 {
	if t.Lanes == 3 {
		return 4 * t.Element.Size()
	}
	return uint64(t.Lanes) * t.Element.Size()
}

// At implements types.Type.
func (t Type) At(mem types.Memory, addr uint64) types.Value { return Vector{t, mem, addr} }

// NumbersAt implements types.NumericType.
func (t Type) NumbersAt(mem types.Memory, addr uint64) (types.Numbers, bool) {
	return types.Strided{Memory: mem, Addr: addr, Element: t.Element, Shape: []int64{int64(t.Lanes)}, Strides: []int64{int64(t.Element.Size())}}.Numbers()
}
