package numba

import (
	"fmt"
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// dict's rows are its values, named by their keys.
type dict struct {
	list
	pair func(i int64) (key, value types.Value)
}

func newDict(name string, length int64, pair func(i int64) (key, value types.Value)) dict {
	return dict{list{name, length, func(i int64) types.Value {
		_, value := pair(i)
		return value
	}}, pair}
}

func (v dict) key(i int64) types.Value {
	key, _ := v.pair(i)
	return key
}

func (v dict) keys() list { return list{"list", v.length, v.key} }

func (v dict) Format(line *types.Line) {
	line.List("{", "}", v.length, func(i int64) {
		key, value := v.pair(i)
		key.Format(line)
		line.Text(": ")
		value.Format(line)
	})
}

// Label implements types.Labelled.
func (v dict) Label(i int64, path string) (name, expression string) {
	key := v.key(i)
	name = types.Summary(key, types.Style{})
	if strings.Contains(name, "…") || !isLiteral(key) {
		// The number keeps apart the rows of keys that look alike.
		return fmt.Sprintf("%s #%d", name, i), fmt.Sprintf("list(%s.values())[%d]", path, i)
	}
	return name, path + "[" + name + "]"
}

// isLiteral reports whether a key's text is an expression that equals it.
func isLiteral(key types.Value) bool {
	switch key := key.(type) {
	case types.Int, boolValue, text:
		return true
	case types.Float:
		return key.Type.Bytes == 8 && !math.IsNaN(key.Number) && !math.IsInf(key.Number, 0)
	case tuple:
		for i := range key.length {
			if !isLiteral(key.item(i)) {
				return false
			}
		}
		return true
	}
	return false
}

type set struct{ list }

func (v set) Format(line *types.Line) {
	if v.length == 0 {
		line.Text("set()")
		return
	}
	line.List("{", "}", v.length, func(i int64) { v.item(i).Format(line) })
}

// Label implements types.Labelled.
func (v set) Label(i int64, path string) (name, expression string) {
	return types.IndexName(i), "list(" + path + ")" + types.IndexName(i)
}
