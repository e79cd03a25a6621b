package types

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Writer is a Memory that can be changed.
type Writer interface {
	WriteMemory(data []byte, addr uint64) error
}

// Assignable is a value that can be replaced where it lies.
type Assignable interface {
	// Assign either changes what the program will read, and gives that, or says why it cannot.
	Assign(Value) (Value, error)
}

// Assign stores one value in the place of another.
func Assign(target, value Value) (Value, error) {
	for _, operand := range []Value{target, value} {
		if missing, ok := operand.(Unavailable); ok {
			return nil, errors.New("unavailable: " + missing.Reason)
		}
	}
	assignable, ok := target.(Assignable)
	if !ok {
		return nil, fmt.Errorf("only numbers can be set, and this is %s", target.TypeName())
	}
	return assignable.Assign(value)
}

// Place is where a value was read. A computed value has the zero Place.
type Place struct {
	Memory Memory
	Addr   uint64
}

// Write replaces the bytes at the place.
func (p Place) Write(data []byte) error {
	writer, ok := p.Memory.(Writer)
	if !ok {
		return errors.New("this value is not stored anywhere that can be written")
	}
	return writer.WriteMemory(data, p.Addr)
}

// WriteUint writes the low bytes of a word.
func (p Place) WriteUint(word, size uint64) error {
	return p.Write(binary.LittleEndian.AppendUint64(nil, word)[:size])
}

// Guarded is a Memory whose writes go through a function. Values pass their Memory on to their
// children, so a container guards all that lies under it.
type Guarded struct {
	Memory
	Write func(data []byte, addr uint64) error
}

// WriteMemory implements Writer.
func (g Guarded) WriteMemory(data []byte, addr uint64) error { return g.Write(data, addr) }

// ReadOnly refuses every write, with a reason.
func ReadOnly(mem Memory, reason string) Memory {
	return Guarded{mem, func([]byte, uint64) error { return errors.New(reason) }}
}

// ReadOnlyWithin refuses writes to some bytes, but not to what they point to.
func ReadOnlyWithin(mem Memory, start, size uint64, reason string) Memory {
	return Guarded{mem, func(data []byte, addr uint64) error {
		if addr-start < size {
			return errors.New(reason)
		}
		return Place{mem, addr}.Write(data)
	}}
}

// Real is a value that converts to a float.
type Real interface{ Float64() float64 }

// CannotHold is the error for an assignment of the wrong kind, or out of range.
func CannotHold(target, value Value) error {
	return fmt.Errorf("%s cannot hold %s", target.TypeName(), Summary(value, Style{}))
}
