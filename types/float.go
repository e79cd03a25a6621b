package types

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// FloatType is an IEEE 754 number of 2, 4 or 8 bytes.
type FloatType struct{ Layout }

// At implements Type.
func (t FloatType) At(mem Memory, addr uint64) Value {
	bits, err := ReadUint(mem, addr, t.Bytes)
	if err != nil {
		return Unavailablef(t, "%v", err)
	}
	if t.Bytes != 2 && t.Bytes != 4 && t.Bytes != 8 {
		return Unavailablef(t, "floats of %d bytes are not supported", t.Bytes)
	}
	return Float{t, t.FromBits(bits), Place{mem, addr}}
}

// FromBits is the reverse of Bits.
func (t FloatType) FromBits(bits uint64) float64 {
	switch t.Bytes {
	case 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Float is a floating-point value.
type Float struct {
	Type   FloatType
	Number float64
	Place  Place
}

// NewFloat makes a 64-bit value.
func NewFloat(typeName string, number float64) Float {
	return Float{Type: FloatType{Layout{typeName, 8}}, Number: number}
}

// Float64 implements Real.
func (v Float) Float64() float64 { return v.Number }

// Bits rounds a number to the type.
func (t FloatType) Bits(number float64) uint64 {
	switch t.Bytes {
	case 2:
		return uint64(float16.Fromfloat32(float32(number)).Bits())
	case 4:
		return uint64(math.Float32bits(float32(number)))
	}
	return math.Float64bits(number)
}

// Assign implements Assignable.
func (v Float) Assign(value Value) (Value, error) {
	number, ok := value.(Real)
	if !ok {
		return nil, CannotHold(v, value)
	}
	if err := v.Place.WriteUint(v.Type.Bits(number.Float64()), min(v.Type.Bytes, 8)); err != nil {
		return nil, err
	}
	return v.Type.At(v.Place.Memory, v.Place.Addr), nil
}

// TypeName implements Value.
func (v Float) TypeName() string { return v.Type.Label }

// Format implements Value.
func (v Float) Format(line *Line) { line.Text(v.String()) }

// String is the shortest text that reads back to the same value at its own width, in the layout of
// Python's repr.
func (v Float) String() string {
	number := v.Number
	switch {
	case math.IsNaN(number):
		return "nan"
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	case v.Type.Bytes == 2:
		number = shortestHalf(number)
	case v.Type.Bytes == 4:
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', -1, 32), 64)
	}
	if size := math.Abs(number); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// shortestHalf finds the decimal with the fewest digits that rounds to a half.
func shortestHalf(half float64) float64 {
	size := math.Abs(half)
	if size == 0 {
		return half
	}
	bits := float16.Fromfloat32(float32(size)).Bits()
	below := float64(float16.Frombits(bits - 1).Float32())
	above := min(float64(float16.Frombits(bits+1).Float32()), 65536) // in place of infinity
	low, high := (below+size)/2, (size+above)/2
	for exponent := 4; ; exponent-- {
		nearest := math.RoundToEven(size / math.Pow10(exponent))
		// At a power of two the gap above is the wider, so the nearest may miss where the next fits.
		for _, digits := range []float64{nearest, nearest + 1} {
			decimal, _ := strconv.ParseFloat(strconv.Itoa(int(digits))+"e"+strconv.Itoa(exponent), 64)
			if low < decimal && decimal < high || bits%2 == 0 && (decimal == low || decimal == high) {
				return math.Copysign(decimal, half)
			}
		}
	}
}
