package numba

import (
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

type boolType struct {
	types.Layout
	mask uint64 // outside arrays, only the lowest bit is defined
}

func (t boolType) At(mem types.Memory, addr uint64) types.Value {
	bits, err := types.ReadUint(mem, addr, 1)
	switch {
	case err != nil:
		return types.Unavailablef(t, "%v", err)
	case bits&t.mask != 0:
		return types.Text{Type: t.Label, Text: "True"}
	}
	return types.Text{Type: t.Label, Text: "False"}
}

// constantType is a type with one value, known when the function was compiled.
type constantType struct {
	types.Layout
	text string
}

func (t constantType) At(types.Memory, uint64) types.Value {
	return types.Text{Type: t.Label, Text: t.text}
}

// referenceType is a pointer that Python code never sees as one.
type referenceType struct {
	types.Layout
	target types.Type
}

func (t referenceType) At(mem types.Memory, addr uint64) types.Value {
	target, err := types.ReadUint(mem, addr, 8)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	return t.target.At(mem, target)
}

type complexType struct{ types.Layout }

func (t complexType) At(mem types.Memory, addr uint64) types.Value {
	part := types.FloatType{Layout: types.Layout{Label: "float64", Bytes: t.Bytes / 2}}
	if part.Bytes == 4 {
		part.Label = "float32"
	}
	re, reOK := part.At(mem, addr).(types.Float)
	im, imOK := part.At(mem, addr+part.Bytes).(types.Float)
	if !reOK || !imOK {
		return types.Unavailablef(t, "cannot read memory at %#x", addr)
	}
	return complexValue{t.Label, re, im}
}

type complexValue struct {
	name   string
	re, im types.Float
}

func (v complexValue) TypeName() string { return v.name }

func (v complexValue) Format(line *types.Line) {
	im := strings.TrimSuffix(v.im.String(), ".0") + "j"
	if v.re.Number == 0 && !math.Signbit(v.re.Number) {
		line.Text(im)
		return
	}
	if im[0] != '-' {
		im = "+" + im
	}
	line.Text("(" + strings.TrimSuffix(v.re.String(), ".0") + im + ")")
}

func (v complexValue) Attribute(name string) (types.Value, bool) {
	return types.Lookup([]types.Field{{Name: "real", Value: v.re}, {Name: "imag", Value: v.im}}, name)
}
