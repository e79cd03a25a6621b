package c

import (
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/stats"
)

// statsRow gives [stats], if an array is of numbers or vectors.
func statsRow(items types.Numeric, element types.Type) []types.Field {
	numbers, ok := items.Numbers()
	if !ok {
		return nil
	}
	for inner, ok := element.(Array); ok; inner, ok = element.(Array) {
		element = inner.Element
	}
	subject := stats.Subject{Numbers: numbers}
	if vector, ok := element.At(types.Bytes{}, 0).(types.Composite); ok { // only the names are wanted
		subject.Lanes = vector.Fields()
	}
	subject.Index = func(indexes []int64) string {
		var text strings.Builder
		for axis, i := range indexes {
			if subject.Lanes != nil && axis == len(indexes)-1 {
				text.WriteString(subject.Lanes[i].Access)
			} else {
				text.WriteString(types.IndexName(i))
			}
		}
		return text.String()
	}
	return []types.Field{stats.Row(subject)}
}
