package numba

import "github.com/dap-numba/dap-numba/types"

// placed is a set of members at an address.
type placed struct {
	name    string
	members []member
	mem     types.Memory
	addr    uint64
}

func (p placed) TypeName() string { return p.name }

func (p placed) member(i int64) types.Value {
	return p.members[i].typ.At(p.mem, p.addr+p.members[i].offset)
}

func formatTuple(line *types.Line, count int, item func(int64)) {
	closing := ")"
	if count == 1 {
		closing = ",)"
	}
	line.List("(", closing, int64(count), item)
}

type tupleType struct {
	types.Layout
	members []member
}

func (t tupleType) At(mem types.Memory, addr uint64) types.Value {
	return tuple{placed{t.Label, t.members, mem, addr}}
}

type tuple struct{ placed }

func (v tuple) Len() int64               { return int64(len(v.members)) }
func (v tuple) Item(i int64) types.Value { return v.member(i) }

func (v tuple) Format(line *types.Line) {
	formatTuple(line, len(v.members), func(i int64) { v.member(i).Format(line) })
}

// intTuple is a shape or strides.
type intTuple []int64

func (v intTuple) TypeName() string         { return "tuple" }
func (v intTuple) Len() int64               { return int64(len(v)) }
func (v intTuple) Item(i int64) types.Value { return types.NewInt("int64", v[i]) }

func (v intTuple) Format(line *types.Line) {
	formatTuple(line, len(v), func(i int64) { v.Item(i).Format(line) })
}

type recordType struct {
	types.Layout
	members []member
}

func (t recordType) At(mem types.Memory, addr uint64) types.Value {
	return record{placed{t.Label, t.members, mem, addr}}
}

// record is an element of a structured array, written as NumPy writes one.
type record struct{ placed }

func (v record) Format(line *types.Line) {
	formatTuple(line, len(v.members), func(i int64) { types.FormatMember(line, v.member(i)) })
}

func (v record) Fields() []types.Field {
	fields := make([]types.Field, len(v.members))
	for i, m := range v.members {
		fields[i] = types.Field{Name: m.name, Access: "[" + quote([]rune(m.name), false) + "]", Value: v.member(int64(i))}
	}
	return fields
}

// Key implements Keyed.
func (v record) Key(name string) (types.Value, bool) { return types.Lookup(v.Fields(), name) }

// Keyed is a value that a string indexes.
type Keyed interface {
	Key(string) (types.Value, bool)
}
