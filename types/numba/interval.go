package numba

import (
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// intervalType is a range or a slice: a start, a stop and a step.
type intervalType struct {
	types.Layout
	isSlice bool
}

func (t intervalType) At(mem types.Memory, addr uint64) types.Value {
	number := types.IntType{Layout: types.Layout{Label: "int64", Bytes: t.Bytes / 3}, Signed: !strings.Contains(t.Label, "uint")}
	value := interval{typ: t}
	for i, name := range []string{"start", "stop", "step"} {
		part, ok := number.At(types.ReadOnly(mem, "a range or a slice cannot be changed"), addr+uint64(i)*number.Bytes).(types.Int)
		if !ok {
			return types.Unavailablef(t, "cannot read memory at %#x", addr)
		}
		field := types.Field{Name: name, Access: "." + name, Value: part}
		// Numba stores an open end as the farthest number, and slice2 has no step of its own.
		if n := int64(part.Bits); t.isSlice && (n == math.MaxInt64 || n == math.MinInt64 || name == "step" && t.Label == "slice<a:b>") {
			field.Value = None
		}
		value.parts = append(value.parts, field)
	}
	return value
}

type interval struct {
	typ   intervalType
	parts []types.Field
}

func (v interval) TypeName() string      { return v.typ.Label }
func (v interval) Fields() []types.Field { return v.parts }

func (v interval) Format(line *types.Line) {
	opening, count := "slice(", len(v.parts)
	if !v.typ.isSlice {
		opening = "range("
		if step, _ := v.parts[2].Value.(types.Int); step.Bits == 1 {
			count--
		}
	}
	line.List(opening, ")", int64(count), func(i int64) { v.parts[i].Value.Format(line) })
}
