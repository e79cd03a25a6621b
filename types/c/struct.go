package c

import "github.com/dap-numba/dap-numba/types"

// Struct is a structure, union or class. Anonymous members and base classes are merged into it.
type Struct struct {
	types.Layout
	Members []Member
}

// Member is one member of a Struct.
type Member struct {
	Name   string
	Offset uint64
	Type   types.Type
}

// At implements types.Type.
func (t Struct) At(mem types.Memory, addr uint64) types.Value { return structure{t, mem, addr} }

type structure struct {
	typ  Struct
	mem  types.Memory
	addr uint64
}

func (v structure) TypeName() string { return v.typ.Label }

func (v structure) Location() (types.Type, types.Place) {
	return v.typ, types.Place{Memory: v.mem, Addr: v.addr}
}

func (v structure) Format(line *types.Line) {
	line.List("{", "}", int64(len(v.typ.Members)), func(i int64) {
		member := v.typ.Members[i]
		line.Text(member.Name + " = ")
		types.FormatMember(line, member.Type.At(v.mem, v.addr+member.Offset))
	})
}

func (v structure) Fields() []types.Field { return v.fields(".") }

func (v structure) fields(operator string) []types.Field {
	fields := make([]types.Field, len(v.typ.Members))
	for i, member := range v.typ.Members {
		fields[i] = types.Field{Name: member.Name, Access: operator + member.Name, Value: member.Type.At(v.mem, v.addr+member.Offset)}
	}
	return fields
}

// BitField is Width bits of an integer, starting Shift bits (less than 8) into its first byte.
type BitField struct {
	Integral
	Shift, Width uint
}

// At implements types.Type.
func (t BitField) At(mem types.Memory, addr uint64) types.Value {
	size := uint64(t.Shift+t.Width+7) / 8
	bits, err := types.ReadUint(mem, addr, min(size, 8))
	bits >>= t.Shift
	if err == nil && size > 8 { // only in a packed structure
		var top uint64
		top, err = types.ReadUint(mem, addr+8, 1)
		bits |= top << (64 - t.Shift)
	}
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	return t.FromBits(bits, t.Width)
}
