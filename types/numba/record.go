package numba

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

// What a table or a .npy file needs to know of Numba's types.
var (
	_ types.RecordType = structureType{}
	_ types.BlockType  = (*arrayType)(nil)
	_ types.NumPyType  = fixedTextType{}
	_ types.NumPyType  = timeType{}
)

func (t structureType) Parts() (parts []types.Part) {
	if t.kind != "record" {
		return nil
	}
	for _, m := range t.members {
		parts = append(parts, types.Part{Name: m.name, Offset: m.offset, Type: m.typ})
	}
	return parts
}

func (t *arrayType) Block() (types.Strided, bool) {
	strides := types.Contiguous(t.element.Size(), t.inlineShape)
	return types.Strided{Element: t.element, Shape: t.inlineShape, Strides: strides}, t.inlineShape != nil
}

func (t fixedTextType) TypeString() string {
	if t.isBytes {
		return fmt.Sprint("|S", t.Bytes)
	}
	return fmt.Sprint("<U", t.Bytes/4)
}

func (t timeType) TypeString() string {
	text := "<M8"
	if t.delta {
		text = "<m8"
	}
	if t.unit == "" {
		return text
	}
	return text + "[" + t.unit + "]"
}
