package types

import "slices"

// Part is a member of a record.
type Part struct {
	Name   string
	Offset uint64
	Type   Type
}

// RecordType is a Type that may be a NumPy record or a C structure.
type RecordType interface {
	// Parts gives nil if it is neither.
	Parts() []Part
}

// BlockType is a Type that may be a fixed block of others, as an array within a record is.
type BlockType interface {
	// Block gives the elements' layout, at the address 0 of no Memory.
	Block() (Strided, bool)
}

// NumPyType is a Type that is no plain number, but that NumPy can store.
type NumPyType interface {
	// TypeString is a dtype's str, such as "<U5" or "<M8[ns]". It is "" if there is none after all.
	TypeString() string
}

// Regular is a value whose elements lie equally spaced in memory.
type Regular interface{ Elements() Strided }

// Elements implements Regular.
func (s Strided) Elements() Strided { return s }

// PartsOf gives nil for a type that is no record.
func PartsOf(t Type) []Part {
	if record, ok := t.(RecordType); ok {
		return record.Parts()
	}
	return nil
}

// BlockOf gives the innermost elements of an array or a vector. Any other type is its own one element, with no axes.
func BlockOf(t Type) Strided {
	if block, ok := t.(BlockType); ok {
		outer, isBlock := block.Block()
		if !isBlock {
			return Strided{Element: t}
		}
		return outer.Innermost()
	}
	if numeric, ok := t.(NumericType); ok {
		if numbers, ok := numeric.NumbersAt(nil, 0); ok && len(numbers.Shape) > 0 {
			return numbers.Strided
		}
	}
	return Strided{Element: t}
}

// Innermost adds the axes of an element that is itself a block.
func (s Strided) Innermost() Strided {
	inner := BlockOf(s.Element)
	s.Element = inner.Element
	s.Shape = slices.Concat(s.Shape, inner.Shape)
	s.Strides = slices.Concat(s.Strides, inner.Strides)
	return s
}
