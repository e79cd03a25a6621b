package numba

import "github.com/dap-numba/dap-numba/types"

// enumType is stored as the bare value of its case.
type enumType struct {
	types.Layout
	class string
	value types.Type
	cases []Member
}

func (t enumType) At(mem types.Memory, addr uint64) types.Value {
	value := t.value.At(types.ReadOnly(mem, "an enumeration's value cannot be set"), addr)
	if _, unreadable := value.(types.Unavailable); unreadable {
		return value
	}
	text := types.Summary(value, types.Style{})
	for _, candidate := range t.cases {
		// Numba makes every value a float if one is.
		if candidate.Text == text || candidate.Text+".0" == text {
			return enumCase{types.Text{Type: t.Label, Text: "<" + t.class + "." + candidate.Name + ": " + candidate.Text + ">"}, candidate.Name, value}
		}
	}
	return types.Text{Type: t.Label, Text: t.class + "(" + text + ")"}
}

type enumCase struct {
	types.Text
	name  string
	value types.Value
}

func (v enumCase) Attribute(name string) (types.Value, bool) {
	return types.Lookup([]types.Field{{Name: "name", Value: NewString([]rune(v.name), false)}, {Name: "value", Value: v.value}}, name)
}
