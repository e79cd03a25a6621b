package numba

import (
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// randomType is one of NumPy's Generators, or with no wrapper a BitGenerator. Only the Python object says which
// algorithm it has.
type randomType struct {
	types.Layout
	wrapper string
	// route has the offset of each pointer on the way to the name of the BitGenerator's class.
	route []Member
}

func (t randomType) At(mem types.Memory, addr uint64) types.Value {
	for _, step := range t.route {
		next, err := types.ReadUint(mem, addr+step.Offset, 8)
		if err != nil {
			return types.Unavailablef(t, "%v", err)
		}
		addr = next
	}
	name, ok := className(mem, addr)
	if !ok {
		return types.Unavailablef(t, "there is no class's name at %#x", addr)
	}
	if t.wrapper != "" {
		name = t.wrapper + "(" + name + ")"
	}
	return types.Text{Type: t.Label, Text: name}
}

// className reads a C string, and drops the module from it.
func className(mem types.Memory, addr uint64) (string, bool) {
	const longest = 200
	var name []byte
	for i := range uint64(longest) {
		character, err := types.ReadUint(mem, addr+i, 1)
		if err != nil {
			break
		}
		if character == 0 {
			return string(name[strings.LastIndexByte(string(name), '.')+1:]), len(name) > 0
		}
		name = append(name, byte(character))
	}
	return "", false
}
