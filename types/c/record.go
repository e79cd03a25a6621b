package c

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

// What a table or a .npy file needs to know of C's types.
var (
	_ types.RecordType = Struct{}
	_ types.BlockType  = Array{}
	_ types.NumPyType  = Array{}
	_ types.NumPyType  = Pointer{}
	_ types.NumPyType  = Complex{}
	_ types.NumPyType  = LongDouble{}
	_ types.Regular    = array{}
	_ types.Regular    = buffer{}
)

// Parts implements types.RecordType. A flexible member lies outside the structure, and is left out.
func (t Struct) Parts() (parts []types.Part) {
	for _, member := range t.Members {
		if _, isFlexible := member.Type.(Unsized); !isFlexible {
			parts = append(parts, types.Part(member))
		}
	}
	return parts
}

// Block implements types.BlockType. A string is one value.
func (t Array) Block() (types.Strided, bool) { return array{typ: t}.Elements(), !isChar(t.Element) }

// TypeString implements types.NumPyType.
func (t Array) TypeString() string {
	if !isChar(t.Element) {
		return ""
	}
	return fmt.Sprint("|S", t.Length)
}

// TypeString implements types.NumPyType.
func (Pointer) TypeString() string { return "<u8" }

// TypeString implements types.NumPyType.
func (t LongDouble) TypeString() string { return fmt.Sprint("<f", t.Bytes) }

// TypeString implements types.NumPyType.
func (t Complex) TypeString() string {
	if _, isInteger := t.Part.(Int); isInteger || t.Bytes < 8 {
		return ""
	}
	return fmt.Sprint("<c", t.Bytes)
}

func (v array) Elements() types.Strided {
	shape := []int64{v.typ.Length}
	return types.Strided{Memory: v.mem, Addr: v.addr, Element: v.typ.Element, Shape: shape, Strides: types.Contiguous(v.typ.Element.Size(), shape)}
}

func (v buffer) Elements() types.Strided { return v.items.Elements() }
