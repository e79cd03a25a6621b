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
	return t.FromBits(bits, uint(8*t.Bytes))
}

// FromBits makes a value from the low bits of a word.
func (t IntType) FromBits(bits uint64, width uint) Int {
	unused := 64 - width
	if t.Signed {
		return Int{t, uint64(int64(bits<<unused) >> unused)}
	}
	return Int{t, bits << unused >> unused}
}

// Int is an integer value.
type Int struct {
	Type IntType
	Bits uint64 // sign-extended if the type is signed
}

// NewInt makes a signed 64-bit value.
func NewInt(typeName string, n int64) Int {
	return Int{IntType{Layout: Layout{typeName, 8}, Signed: true}, uint64(n)}
}

// Integer is a value that can serve as an index.
type Integer interface {
	// Int64 fails for a number too large.
	Int64() (int64, bool)
}

// Int64 implements Integer.
func (v Int) Int64() (int64, bool) { return int64(v.Bits), v.Type.Signed || v.Bits <= math.MaxInt64 }

// TypeName implements Value.
func (v Int) TypeName() string { return v.Type.Label }

// Format implements Value.
func (v Int) Format(line *Line) {
	magnitude := v.Bits
	if v.Type.Signed && int64(v.Bits) < 0 {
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
