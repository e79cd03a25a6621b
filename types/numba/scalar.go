package numba

import (
	"fmt"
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
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	return boolValue{bits&t.mask != 0, types.Place{Memory: mem, Addr: addr}}
}

func (t boolType) NumbersAt(mem types.Memory, addr uint64) (types.Numbers, bool) {
	return types.OneNumber(t, types.KindBool, mem, addr)
}

// NewBool makes True or False.
func NewBool(truth bool) types.Value { return boolValue{truth: truth} }

type boolValue struct {
	truth bool
	place types.Place
}

func (boolValue) TypeName() string { return "bool" }

func (v boolValue) Format(line *types.Line) {
	if v.truth {
		line.Text("True")
	} else {
		line.Text("False")
	}
}

func (v boolValue) AsInt() types.Int {
	if v.truth {
		return types.NewInt("int64", 1)
	}
	return types.NewInt("int64", 0)
}

func (v boolValue) Float64() float64 { return v.AsInt().Float64() }

func (v boolValue) Assign(value types.Value) (types.Value, error) {
	given, ok := value.(boolValue)
	if !ok {
		return nil, types.CannotHold(v, value)
	}
	return given, v.place.WriteUint(given.AsInt().Bits, 1)
}

// None is Python's None.
var None types.Value = types.Text{Type: "none", Text: "None"}

// constantType is a type with one value, known when the function was compiled.
type constantType struct {
	types.Layout
	value types.Value
}

func (t constantType) At(types.Memory, uint64) types.Value { return t.value }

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

// addressType is a pointer that is not followed.
type addressType struct{ types.Layout }

func (t addressType) At(mem types.Memory, addr uint64) types.Value {
	target, err := types.ReadUint(mem, addr, 8)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	return types.Text{Type: t.Label, Text: fmt.Sprintf("%#x", target)}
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
	return Complex{t.Label, re, im}
}

func (t complexType) NumbersAt(mem types.Memory, addr uint64) (types.Numbers, bool) {
	return types.OneNumber(t, types.KindComplex, mem, addr)
}

// Complex is a complex number.
type Complex struct {
	name   string
	re, im types.Float
}

// NewComplex makes a complex128.
func NewComplex(number complex128) Complex {
	return Complex{"complex128", types.NewFloat("float64", real(number)), types.NewFloat("float64", imag(number))}
}

// AsComplex converts any number.
func AsComplex(value types.Value) (complex128, bool) {
	switch value := value.(type) {
	case Complex:
		return complex(value.re.Number, value.im.Number), true
	case types.Real:
		return complex(value.Float64(), 0), true
	}
	return 0, false
}

// TypeName implements types.Value.
func (v Complex) TypeName() string { return v.name }

// DType is how the number is stored.
func (v Complex) DType() types.DType {
	return types.DType{Kind: types.KindComplex, Size: 2 * v.re.Type.Bytes}
}

// Format implements types.Value.
func (v Complex) Format(line *types.Line) {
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

// Attribute implements types.Attributer.
func (v Complex) Attribute(name string) (types.Value, bool) {
	re, im := v.re, v.im
	re.Place, im.Place = types.Place{}, types.Place{} // as in Python, they cannot be set alone
	return types.Lookup([]types.Field{{Name: "real", Value: re}, {Name: "imag", Value: im}}, name)
}

// Assign implements types.Assignable.
func (v Complex) Assign(value types.Value) (types.Value, error) {
	number, ok := AsComplex(value)
	if !ok {
		return nil, types.CannotHold(v, value)
	}
	var data []byte
	for _, part := range []float64{real(number), imag(number)} {
		for i, bits := uint64(0), v.re.Type.Bits(part); i < v.re.Type.Bytes; i++ {
			data = append(data, byte(bits>>(8*i)))
		}
	}
	place := v.re.Place
	if err := place.Write(data); err != nil {
		return nil, err
	}
	return complexType{types.Layout{Label: v.name, Bytes: uint64(len(data))}}.At(place.Memory, place.Addr), nil
}
