package vectors

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/dap-numba/dap-numba/types"
)

// Scalar is an arithmetic type.
type Scalar struct {
	Class  Class
	Size   uint64
	IsBool bool
}

// The types that operators and functions give.
var (
	Bool   = Scalar{Unsigned, 1, true}
	Int    = Scalar{Class: Signed, Size: 4}
	Long   = Scalar{Class: Signed, Size: 8}
	ULong  = Scalar{Class: Unsigned, Size: 8}
	Float  = Scalar{Class: Floating, Size: 4}
	Double = Scalar{Class: Floating, Size: 8}
)

// ScalarOf describes one of the Elements.
func ScalarOf(element types.Type) Scalar {
	return Scalar{Class: classOf(element), Size: element.Size()}
}

// Type gives the layout of a scalar or, with more than one lane, of a vector.
func (s Scalar) Type(lanes int) types.Type {
	vector, _ := Of(s.Class, s.Size, 2) // every Scalar is made from an element
	switch {
	case s.IsBool:
		return boolType{integer("bool", 1, false)}
	case lanes == 1:
		return vector.Element
	}
	vector.Lanes = lanes
	return vector
}

func (s Scalar) String() string { return s.Type(1).Name() }

// wrap keeps the bits that the type has, and extends the sign.
func (s Scalar) wrap(bits uint64) uint64 {
	return types.IntType{Signed: s.Class == Signed}.FromBits(bits, uint(8*s.Size)).Bits
}

func (s Scalar) floatType() types.FloatType {
	return types.FloatType{Layout: types.Layout{Bytes: s.Size}}
}

type boolType struct{ types.Type }

func (t boolType) At(mem types.Memory, addr uint64) types.Value {
	value := t.Type.At(mem, addr)
	if number, ok := value.(types.Int); ok {
		return boolValue{number}
	}
	return value
}

// NumbersAt implements types.NumericType.
func (t boolType) NumbersAt(mem types.Memory, addr uint64) (types.Numbers, bool) {
	return types.OneNumber(t, types.KindBool, mem, addr)
}

type boolValue struct{ types.Int }

func (v boolValue) Format(line *types.Line) { line.Text(strconv.FormatBool(v.Bits != 0)) }

// Number is an operand: a scalar, with one lane, or a vector.
type Number struct {
	Scalar
	// Lanes holds each one's bits. A signed integer's are extended.
	Lanes []uint64
}

// Integer makes a scalar.
func Integer(s Scalar, bits uint64) Number { return Number{s, []uint64{s.wrap(bits)}} }

// IsVector reports whether there are several lanes.
func (n Number) IsVector() bool { return len(n.Lanes) > 1 }

// TypeName is the name in OpenCL C.
func (n Number) TypeName() string { return n.Type(len(n.Lanes)).Name() }

// Value makes the number into something to show, which lies nowhere in the program.
func (n Number) Value() types.Value { return n.Type(len(n.Lanes)).At(n.Memory(), 0) }

// Memory holds the number at address 0.
func (n Number) Memory() types.Memory { return types.Bytes{Data: n.Bytes()} }

// Bytes gives the lanes as they would lie in memory, without a 3-vector's padding.
func (n Number) Bytes() (data []byte) {
	for _, bits := range n.Lanes {
		data = append(data, binary.LittleEndian.AppendUint64(nil, bits)[:n.Size]...)
	}
	return data
}

// Decode is the reverse of Bytes.
func (s Scalar) Decode(data []byte, lanes int) Number {
	return build(s, lanes, func(i int) uint64 {
		var word [8]byte
		copy(word[:s.Size], data[uint64(i)*s.Size:])
		return binary.LittleEndian.Uint64(word[:])
	})
}

// Undefined is the error for values that leave a result undefined, such as a divisor of zero.
// The number that comes with it has the result's type.
type Undefined string

func (u Undefined) Error() string { return string(u) }

// NumberOf reads a value as an operand.
func NumberOf(value types.Value) (Number, error) {
	switch value := value.(type) {
	case types.Unavailable:
		return Number{}, errors.New("unavailable: " + value.Reason)
	case interface{ AsInt() types.Int }:
		integer := value.AsInt()
		scalar := ScalarOf(integer.Type)
		scalar.IsBool = integer.Type.Label == "bool" || integer.Type.Label == "_Bool"
		return Integer(scalar, integer.Bits), nil
	case types.Float:
		if value.Place.Memory != nil { // read again, for a NaN's own bits
			bits, err := types.ReadUint(value.Place.Memory, value.Place.Addr, value.Type.Bytes)
			return Number{ScalarOf(value.Type), []uint64{bits}}, err
		}
	case Vector:
		whole := Number{Scalar: ScalarOf(value.Type.Element)}
		for i := range value.Type.Lanes {
			lane, err := NumberOf(value.Lane(i))
			if err != nil {
				return whole, err
			}
			whole.Lanes = append(whole.Lanes, lane.Lanes[0])
		}
		return whole, nil
	}
	return Number{}, fmt.Errorf("%s is not a number or a vector", value.TypeName())
}

func (n Number) float(lane int) float64 { return n.floatType().FromBits(n.Lanes[lane]) }

// IsTrue reports whether a lane is not zero.
func (n Number) IsTrue(lane int) bool {
	if n.Class == Floating {
		return n.float(lane) != 0
	}
	return n.Lanes[lane] != 0
}

func (n Number) isNaN(lane int) bool { return n.Class == Floating && math.IsNaN(n.float(lane)) }

func (n Number) signBit(lane int) bool { return n.Lanes[lane]>>(8*n.Size-1)&1 != 0 }

// build makes a number lane by lane.
func build(s Scalar, lanes int, lane func(i int) uint64) Number {
	n := Number{s, make([]uint64, lanes)}
	for i := range n.Lanes {
		n.Lanes[i] = s.wrap(lane(i))
	}
	return n
}

// widen repeats a scalar.
func (n Number) widen(lanes int) Number {
	if n.IsVector() {
		return n
	}
	return build(n.Scalar, lanes, func(int) uint64 { return n.Lanes[0] })
}

// truth is a test's result: an int 1 for a scalar, and for a vector -1 in lanes of the same size.
func (n Number) truth(holds func(lane int) bool) Number {
	result, yes := Int, uint64(1)
	if n.IsVector() {
		result, yes = Scalar{Class: Signed, Size: n.Size}, math.MaxUint64
	}
	return build(result, len(n.Lanes), func(i int) uint64 {
		if holds(i) {
			return yes
		}
		return 0
	})
}
