package c

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// Pointer is a pointer or a C++ reference.
type Pointer struct {
	Label string
	// Target is a function, because types can be recursive. It gives nil for void and for code.
	Target func() types.Type
	// IsReference makes the target stand in for the pointer.
	IsReference bool
}

// PointerTo makes the type of a pointer to another, or to void if that is nil.
func PointerTo(target types.Type) Pointer {
	pointer := Pointer{Label: "void *", Target: func() types.Type { return target }}
	if target != nil {
		pointer.Label = strings.ReplaceAll(target.Name()+" *", "* *", "**")
	}
	return pointer
}

// Pointing is a pointer, or a value that decays to one.
type Pointing interface{ Pointer() PointerValue }

// Located is an array or a structure.
type Located interface {
	Location() (types.Type, types.Place)
}

// Name implements types.Type.
func (t Pointer) Name() string { return t.Label }

// Size implements types.Type.
func (Pointer) Size() uint64 { return 8 }

// At implements types.Type.
func (t Pointer) At(mem types.Memory, addr uint64) types.Value {
	target, err := types.ReadUint(mem, addr, 8)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	if t.IsReference && t.Target() != nil {
		return t.Target().At(mem, target)
	}
	return t.Value(mem, target)
}

// To makes a plain pointer with a given value.
func (t Pointer) To(mem types.Memory, target uint64) PointerValue {
	return PointerValue{t, mem, target}
}

// PointerValue is an address, and the type of what lies there.
type PointerValue struct {
	Type   Pointer
	Memory types.Memory
	Addr   uint64
}

// TypeName implements types.Value.
func (v PointerValue) TypeName() string { return v.Type.Label }

// Pointer implements Pointing.
func (v PointerValue) Pointer() PointerValue { return v }

// Format implements types.Value.
func (v PointerValue) Format(line *types.Line) {
	if v.Addr == 0 {
		line.Text("NULL")
		return
	}
	line.Text(fmt.Sprintf("%#x", v.Addr))
	if isChar(v.Type.Target()) {
		line.Text(" ")
		formatString(line, v.Memory, v.Addr, math.MaxInt64)
	}
}

// Index implements types.Indexer.
func (v PointerValue) Index(i int64) (types.Value, error) {
	target := v.Type.Target()
	switch {
	case target == nil:
		return nil, fmt.Errorf("a %s does not point to a value", v.Type.Label)
	case v.Addr == 0:
		return nil, errors.New("the pointer is NULL")
	}
	return target.At(v.Memory, v.Addr+uint64(i)*target.Size()), nil
}

// Fields gives the members of a structure that is pointed to, or else the one value there.
func (v PointerValue) Fields() []types.Field {
	target, err := v.Index(0)
	if err != nil {
		return nil
	}
	if pointee, ok := target.(structure); ok {
		return pointee.fields("->")
	}
	return []types.Field{{Name: "[0]", Access: "[0]", Value: target}}
}
