package numba

import (
	"cmp"

	"github.com/dap-numba/dap-numba/types"
)

// structureType is any type that is a fixed list of members.
type structureType struct {
	types.Layout
	kind    string
	class   string
	members []member
}

func (t structureType) At(mem types.Memory, addr uint64) types.Value {
	whole := placed{t.Label, t.members, mem, addr}
	switch t.kind {
	case "record":
		return record{whole, t.Bytes}
	case "optional":
		return optionalAt(whole)
	case "reflected list":
		return reflectedListAt(whole)
	case "reflected set":
		return reflectedSetAt(whole)
	case "struct":
		whole.mem = types.ReadOnly(mem, "the fields of an unknown type cannot be set")
		return object{whole, t.Label}
	}
	whole.mem = types.ReadOnlyWithin(mem, addr, t.Bytes, "the items of "+t.Label+" cannot be replaced")
	switch {
	case t.kind == "fixed list":
		return list{t.Label, int64(len(t.members)), whole.member}
	case t.kind == "fixed dict":
		return newDict(t.Label, int64(len(t.members)), func(i int64) (key, value types.Value) {
			return NewString([]rune(t.members[i].name), false), whole.member(i)
		})
	case t.class != "":
		return namedTuple{object{whole, t.class}}
	}
	return tuple{list{t.Label, int64(len(t.members)), whole.member}}
}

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

func (p placed) fields(access func(name string) string) []types.Field {
	fields := make([]types.Field, len(p.members))
	for i, m := range p.members {
		fields[i] = types.Field{Name: m.name, Access: access(m.name), Value: p.member(int64(i))}
	}
	return fields
}

// optionalAt reads a payload, then whether it is valid.
func optionalAt(whole placed) types.Value {
	if len(whole.members) != 2 {
		return types.Unavailable{Type: whole.name, Reason: "the type's description is incomplete"}
	}
	switch valid, ok := whole.member(1).(boolValue); {
	case !ok:
		return types.Unavailable{Type: whole.name, Reason: "its memory cannot be read"}
	case !valid.truth:
		return None
	}
	return whole.member(0)
}

// record is an element of a structured array, written as NumPy writes one.
type record struct {
	placed
	size uint64
}

func (v record) Format(line *types.Line) {
	formatTuple(line, int64(len(v.members)), func(i int64) { types.FormatMember(line, v.member(i)) })
}

func (v record) Fields() []types.Field {
	return v.fields(func(name string) string { return "[" + quote([]rune(name), false) + "]" })
}

// object is written as a call of its class, with keywords.
type object struct {
	placed
	class string
}

func (v object) Format(line *types.Line) {
	line.List(v.class+"(", ")", int64(len(v.members)), func(i int64) {
		line.Text(v.members[i].name + "=")
		v.member(i).Format(line)
	})
}

func (v object) Fields() []types.Field {
	return v.fields(func(name string) string { return "." + name })
}

type namedTuple struct{ object }

// instanceType is a jitclass or a StructRef.
type instanceType struct {
	types.Layout
	class   string
	members func() []member
}

func (t instanceType) At(mem types.Memory, addr uint64) types.Value {
	data, err := payloadOf(mem, addr)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	return object{placed{t.Label, t.members(), mem, data}, cmp.Or(t.class, t.Label)}
}
