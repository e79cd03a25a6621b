package vectors

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

const coordinates = "xyzw"

// Vector is a vector in memory.
type Vector struct {
	Type   Type
	Memory types.Memory
	Addr   uint64
}

// Lane requires 0 <= i < Type.Lanes.
func (v Vector) Lane(i int) types.Value {
	return v.Type.Element.At(v.Memory, v.Addr+uint64(i)*v.Type.Element.Size())
}

// TypeName implements types.Value.
func (v Vector) TypeName() string { return v.Type.Name() }

// Format implements types.Value.
func (v Vector) Format(line *types.Line) {
	line.List("(", ")", int64(v.Type.Lanes), func(i int64) { v.Lane(int(i)).Format(line) })
}

// Fields gives the lanes: x, y, z and w up to four of them, else s0 to sF.
func (v Vector) Fields() []types.Field {
	fields := make([]types.Field, v.Type.Lanes)
	for i := range fields {
		numbered := fmt.Sprintf("s%X", i)
		name := numbered
		if v.Type.Lanes <= len(coordinates) {
			name = coordinates[i : i+1]
		}
		fields[i] = types.Field{Name: name, SortedName: numbered, Access: "." + name, Value: v.Lane(i)}
	}
	return fields
}

// Index implements types.Indexer, for the compilers' extension v[i].
func (v Vector) Index(i int64) (types.Value, error) {
	if i < 0 || i >= int64(v.Type.Lanes) {
		return nil, fmt.Errorf("a %s has no lane %d", v.TypeName(), i)
	}
	return v.Lane(int(i)), nil
}

// Location implements types.Stored.
func (v Vector) Location() (types.Type, types.Place) {
	return v.Type, types.Place{Memory: v.Memory, Addr: v.Addr}
}
