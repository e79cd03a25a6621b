package types

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// NumberKind is a class of number, by NumPy's letter for it.
type NumberKind byte

// The classes.
const (
	KindBool     NumberKind = 'b'
	KindSigned   NumberKind = 'i'
	KindUnsigned NumberKind = 'u'
	KindFloat    NumberKind = 'f'
	KindComplex  NumberKind = 'c'
)

// DType is how a number is stored.
type DType struct {
	Kind NumberKind
	Size uint64
}

var kindNames = map[NumberKind]string{KindSigned: "int", KindUnsigned: "uint", KindFloat: "float", KindComplex: "complex"}

// String is NumPy's name for the type.
func (d DType) String() string {
	if d.Kind == KindBool {
		return "bool"
	}
	return kindNames[d.Kind] + strconv.FormatUint(8*d.Size, 10)
}

// Float64 decodes the number at the start of some bytes: a complex one's magnitude, and a large
// integer only roughly.
func (d DType) Float64(data []byte) float64 {
	if d.Kind == KindComplex {
		part := DType{KindFloat, d.Size / 2}
		return math.Hypot(part.Float64(data), part.Float64(data[part.Size:]))
	}
	var word [8]byte
	copy(word[:], data[:d.Size])
	bits := binary.LittleEndian.Uint64(word[:])
	switch d.Kind {
	case KindFloat:
		return FloatType{Layout{Bytes: d.Size}}.FromBits(bits)
	case KindBool:
		return float64(min(bits, 1))
	}
	return IntType{Signed: d.Kind == KindSigned}.FromBits(bits, uint(8*d.Size)).Float64()
}

// Numbers is an array of numbers, whatever its language. A vector's lanes are its last axis.
// Its Memory can be read from several goroutines at once.
type Numbers struct {
	Strided
	DType DType
}

// NumericType is a Type that is one number, or a regular block of them.
type NumericType interface {
	// NumbersAt fails if it turns out to be something else.
	NumbersAt(mem Memory, addr uint64) (Numbers, bool)
}

// Numeric is a value that may be an array of numbers.
type Numeric interface{ Numbers() (Numbers, bool) }

// NumbersOf fails for a value that is no array of numbers.
func NumbersOf(value Value) (Numbers, bool) {
	if numeric, ok := value.(Numeric); ok {
		return numeric.Numbers()
	}
	return Numbers{}, false
}

// OneNumber is a NumericType's answer if it is a single number.
func OneNumber(t Type, kind NumberKind, mem Memory, addr uint64) (Numbers, bool) {
	sizes := map[NumberKind][]uint64{KindBool: {1}, KindFloat: {2, 4, 8}, KindComplex: {8, 16}, KindSigned: {1, 2, 4, 8}, KindUnsigned: {1, 2, 4, 8}}
	return Numbers{Strided{Memory: mem, Addr: addr, Element: t}, DType{kind, t.Size()}}, slices.Contains(sizes[kind], t.Size())
}

// NumbersAt implements NumericType.
func (t IntType) NumbersAt(mem Memory, addr uint64) (Numbers, bool) {
	if t.Signed {
		return OneNumber(t, KindSigned, mem, addr)
	}
	return OneNumber(t, KindUnsigned, mem, addr)
}

// NumbersAt implements NumericType.
func (t FloatType) NumbersAt(mem Memory, addr uint64) (Numbers, bool) {
	return OneNumber(t, KindFloat, mem, addr)
}

// Numbers implements Numeric. The axes of an element come after the view's own.
func (s Strided) Numbers() (Numbers, bool) {
	element, ok := s.Element.(NumericType)
	if !ok {
		return Numbers{}, false
	}
	numbers, ok := element.NumbersAt(s.Memory, s.Addr)
	numbers.Shape, numbers.Strides = slices.Concat(s.Shape, numbers.Shape), slices.Concat(s.Strides, numbers.Strides)
	return numbers, ok
}

// Count is the number of elements.
func (s Strided) Count() int64 {
	count := int64(1)
	for _, length := range s.Shape {
		count *= length
	}
	return count
}

// Unravel gives the indexes of the element at a position in C order.
func (s Strided) Unravel(position int64) []int64 {
	indexes := make([]int64, len(s.Shape))
	for axis := len(s.Shape) - 1; axis >= 0 && s.Shape[axis] > 0; axis-- {
		position, indexes[axis] = position/s.Shape[axis], position%s.Shape[axis]
	}
	return indexes
}
