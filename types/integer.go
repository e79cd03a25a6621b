package types

import (
	"math"
	"strconv"
)

// IntType is an integer of up to 8 bytes.
type IntType struct {
	Layout
	Signed bool
	// HexAsBits shows negative numbers in hexadecimal as C does (0xff), not as Python does (-0x1).
	HexAsBits bool
}

// At implements Type.
func (t IntType) At(mem Memory, addr uint64) Value {
	bits, err := ReadUint(mem, addr, t.Bytes)
	if err != nil {
		return Unavailablef(t, "%v", err)
	}
	value := t.FromBits(bits, uint(8*t.Bytes))
	value.Place = Place{mem, addr}
	return value
}

// FromBits makes a value from the low bits of a word.
func (t IntType) FromBits(bits uint64, width uint) Int {
	unused := 64 - width
	if t.Signed {
		return Int{Type: t, Bits: uint64(int64(bits<<unused) >> unused)}
	}
	return Int{Type: t, Bits: bits << unused >> unused}
}

// Int is an integer value.
type Int struct {
	Type  IntType
	Bits  uint64 // sign-extended if the type is signed
	Place Place
}

// NewInt makes a signed 64-bit value.
func NewInt(typeName string, n int64) Int {
	return Int{Type: IntType{Layout: Layout{typeName, 8}, Signed: true}, Bits: uint64(n)}
}

// Integer is a value that can serve as an index.
type Integer interface {
	// Int64 fails for a number too large.
	Int64() (int64, bool)
}

// Int64 implements Integer.
func (v Int) Int64() (int64, bool) { return int64(v.Bits), v.Type.Signed || v.Bits <= math.MaxInt64 }

func (v Int) negative() bool { return v.Type.Signed && int64(v.Bits) < 0 }

// Float64 implements Real.
func (v Int) Float64() float64 {
	if v.negative() {
		return float64(int64(v.Bits))
	}
	return float64(v.Bits)
}

// AsInt lets a value that embeds an Int stand for it.
func (v Int) AsInt() Int { return v }

// Assign implements Assignable. It refuses a number that would wrap.
func (v Int) Assign(value Value) (Value, error) {
	integral, ok := value.(interface{ AsInt() Int })
	if !ok {
		return nil, CannotHold(v, value)
	}
	given := integral.AsInt()
	if stored := v.Type.FromBits(given.Bits, uint(8*v.Type.Bytes)); stored.Bits != given.Bits || stored.negative() != given.negative() {
		return nil, CannotHold(v, value)
	}
	v.Bits = given.Bits
	return v, v.Place.WriteUint(given.Bits, v.Type.Bytes)
}

// TypeName implements Value.
func (v Int) TypeName() string { return v.Type.Label }

// Format implements Value.
func (v Int) Format(line *Line) {
	magnitude := v.Bits
	if v.negative() {
		if line.Hex && v.Type.HexAsBits {
			magnitude &= math.MaxUint64 >> (64 - 8*v.Type.Bytes)
		} else {
			line.Text("-")
			magnitude = -magnitude
		}
	}
	if line.Hex {
		line.Text("0x" + strconv.FormatUint(magnitude, 16))
	} else {
		line.Text(strconv.FormatUint(magnitude, 10))
	}
}
