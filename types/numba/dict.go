package numba

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// Keyed is a value that is indexed by something other than a position.
type Keyed interface {
	Lookup(key types.Value) (types.Value, bool)
}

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

// View is a dict's keys() or values().
func View(owner types.Value, method string) (types.Value, bool) {
	whole, ok := owner.(dict)
	if method == "values" {
		return list{"list", whole.length, whole.item}, ok
	}
	return whole.keys(), ok && method == "keys"
}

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

// Lookup implements Keyed. It compares the keys in order, since a string's hash depends on a secret.
func (v dict) Lookup(wanted types.Value) (types.Value, bool) {
	for i := range v.length {
		key, value := v.pair(i)
		if _, unreadable := key.(types.Unavailable); unreadable {
			return key, true
		}
		if Equal(key, wanted) {
			return value, true
		}
	}
	return nil, false
}

// Equal is Python's ==, for the values that can be keys.
func Equal(a, b types.Value) bool {
	first, firstOK := a.(types.Int)
	second, secondOK := b.(types.Int)
	if firstOK && secondOK { // floats would lose their low bits
		return first.Bits == second.Bits && first.Float64() == second.Float64()
	}
	if x, ok := AsComplex(a); ok {
		y, ok := AsComplex(b)
		return ok && x == y
	}
	if x, ok := TupleItems(a); ok {
		y, ok := TupleItems(b)
		for i := 0; ok && i < min(len(x), len(y)); i++ {
			ok = Equal(x[i], y[i])
		}
		return ok && len(x) == len(y)
	}
	if x, ok := a.(text); ok {
		if y, ok := b.(text); !ok || x.length != y.length {
			return false
		}
	}
	whole := types.Style{Width: 1 << 20}
	return types.Summary(a, whole) == types.Summary(b, whole)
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

// Index implements types.Indexer.
func (v set) Index(int64) (types.Value, error) {
	return nil, errors.New("TypeError: 'set' object is not subscriptable")
}
