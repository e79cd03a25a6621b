// Package c decodes the values of C, C++ and OpenCL C, other than vectors.
package c

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// Integral is a type that a bit field can have.
type Integral interface {
	types.Type
	// FromBits makes a value from the low bits of a word.
	FromBits(bits uint64, width uint) types.Value
}

// Int is any integer of up to 8 bytes: plain, a character, a bool or an enumeration.
type Int struct {
	types.Layout
	Signed bool
	IsChar bool
	// Names holds an enumeration's constants, or false and true.
	Names map[int64]string
}

// At implements types.Type.
func (t Int) At(mem types.Memory, addr uint64) types.Value {
	bits, err := types.ReadUint(mem, addr, t.Bytes)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	value := t.value(bits, uint(8*t.Bytes))
	value.Place = types.Place{Memory: mem, Addr: addr}
	return value
}

// NumbersAt implements types.NumericType.
func (t Int) NumbersAt(mem types.Memory, addr uint64) (types.Numbers, bool) {
	return types.IntType{Layout: t.Layout, Signed: t.Signed, HexAsBits: true}.NumbersAt(mem, addr)
}

// FromBits implements Integral.
func (t Int) FromBits(bits uint64, width uint) types.Value { return t.value(bits, width) }

func (t Int) value(bits uint64, width uint) intValue {
	number := types.IntType{Layout: t.Layout, Signed: t.Signed, HexAsBits: true}.FromBits(bits, width)
	return intValue{number, t}
}

type intValue struct {
	types.Int
	typ Int
}

func (v intValue) Format(line *types.Line) {
	if name := v.typ.Names[int64(v.Bits)]; name != "" && !line.Hex {
		line.Text(name)
		return
	}
	v.Int.Format(line)
	if v.typ.IsChar && v.Bits >= ' ' && v.Bits <= '~' {
		line.Text(" '" + escape(rune(v.Bits), '\'') + "'")
	}
}

func (v intValue) Assign(value types.Value) (types.Value, error) {
	if _, err := v.Int.Assign(value); err != nil {
		return nil, err
	}
	return v.typ.At(v.Place.Memory, v.Place.Addr), nil
}

// Int128 is __int128, signed or not.
type Int128 struct {
	types.Layout
	Signed bool
}

// At implements types.Type.
func (t Int128) At(mem types.Memory, addr uint64) types.Value {
	data := make([]byte, 16)
	if err := mem.ReadMemory(data, addr); err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	slices.Reverse(data)
	return int128Value{t, new(big.Int).SetBytes(data)}
}

type int128Value struct {
	typ  Int128
	bits *big.Int
}

func (v int128Value) TypeName() string { return v.typ.Label }

func (v int128Value) Format(line *types.Line) {
	switch {
	case line.Hex:
		line.Text("0x" + v.bits.Text(16))
	case v.typ.Signed && v.bits.Bit(127) == 1:
		line.Text(new(big.Int).Sub(v.bits, new(big.Int).Lsh(big.NewInt(1), 128)).String())
	default:
		line.Text(v.bits.String())
	}
}

// LongDouble is the x87 80-bit float.
type LongDouble struct{ types.Layout }

// At implements types.Type.
func (t LongDouble) At(mem types.Memory, addr uint64) types.Value {
	words, err := types.ReadWords(mem, addr, 2)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	const bias, special = 16383, 0x7fff
	mantissa, exponent, negative := uint64(words[0]), int(words[1]&special), words[1]&0x8000 != 0
	if exponent == special && mantissa<<1 != 0 {
		return types.Text{Type: t.Label, Text: "nan"}
	}
	number := new(big.Float).SetUint64(mantissa)
	number.SetMantExp(number, max(exponent, 1)-bias-63)
	if exponent == special {
		number.SetInf(false)
	}
	if negative {
		number.Neg(number)
	}
	// Zeros, infinities and whole numbers read the same as doubles do.
	if whole, _ := number.Float64(); number.IsInf() || number.IsInt() && math.Abs(whole) < 1<<53 {
		return types.Float{Type: types.FloatType{Layout: t.Layout}, Number: whole}
	}
	return types.Text{Type: t.Label, Text: number.Text('g', -1)}
}

// Complex is a C complex number: two of Part.
type Complex struct {
	types.Layout
	Part types.Type
}

// At implements types.Type.
func (t Complex) At(mem types.Memory, addr uint64) types.Value {
	part := func(i uint64) string { return types.Summary(t.Part.At(mem, addr+i*t.Part.Size()), types.Style{}) }
	return types.Text{Type: t.Label, Text: fmt.Sprintf("%s + %s * I", part(0), part(1))}
}
