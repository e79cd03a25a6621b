package images

import (
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// samplerType holds the CLK_ constants, or-ed together. That is so for an argument, and for one that
// the kernel declares, whose initialiser PoCL casts to a pointer.
type samplerType struct{ types.Layout }

// modes are the parts of a sampler.
var modes = []struct {
	name   string
	mask   uint64
	values map[uint64]string
}{
	{"coordinates", 0x01, map[uint64]string{0: "CLK_NORMALIZED_COORDS_FALSE", 1: "CLK_NORMALIZED_COORDS_TRUE"}},
	{"addressing", 0x0e, map[uint64]string{
		0: "CLK_ADDRESS_NONE", 2: "CLK_ADDRESS_CLAMP_TO_EDGE", 4: "CLK_ADDRESS_CLAMP",
		6: "CLK_ADDRESS_REPEAT", 8: "CLK_ADDRESS_MIRRORED_REPEAT",
	}},
	// The compiler lets a declaration leave the filter out.
	{"filter", 0x30, map[uint64]string{0: "", 0x10: "CLK_FILTER_NEAREST", 0x20: "CLK_FILTER_LINEAR"}},
}

func (t samplerType) At(mem types.Memory, addr uint64) types.Value {
	const allModes = 0x3f
	bits, err := types.ReadUint(mem, addr, t.Bytes)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	var value sampler
	for _, mode := range modes {
		constant, ok := mode.values[bits&mode.mask]
		if !ok || bits > allModes {
			return types.Unavailablef(t, "%#x is not a sampler", bits)
		}
		if constant != "" {
			value.modes = append(value.modes, types.Field{Name: mode.name, Access: "." + mode.name, Value: types.Text{Text: constant}})
			value.constants = append(value.constants, constant)
		}
	}
	return value
}

type sampler struct {
	modes     []types.Field
	constants []string
}

func (sampler) TypeName() string          { return "sampler_t" }
func (s sampler) Fields() []types.Field   { return s.modes }
func (s sampler) Format(line *types.Line) { line.Text(strings.Join(s.constants, " | ")) }
