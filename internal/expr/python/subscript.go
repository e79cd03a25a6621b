package python

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// subscript evaluates what follows an opening bracket.
func (e evaluator) subscript(owner types.Value) (types.Value, error) {
	if err := expr.Available(owner); err != nil {
		return nil, err
	}
	key, _, err := e.list("]")
	if err != nil {
		return nil, err
	}
	switch owner := owner.(type) {
	case numba.Array:
		return selectFrom(owner, key)
	case numba.Keyed:
		if value, ok := owner.Lookup(key); ok {
			return value, nil
		}
		return nil, fmt.Errorf("KeyError: %s", types.Summary(key, types.Style{}))
	}
	i, err := expr.AsIndex(key)
	if err != nil {
		return nil, err
	}
	switch owner := owner.(type) {
	case types.Indexer:
		return owner.Index(i)
	case types.Sequence:
		return numba.ItemOf(owner, i)
	}
	return nil, fmt.Errorf("TypeError: an integer cannot index %s", owner.TypeName())
}

func selectFrom(array numba.Array, key types.Value) (value types.Value, err error) {
	keys, isTuple := numba.TupleItems(key)
	if !isTuple {
		keys = []types.Value{key}
	}
	indexes := make([]int64, len(keys))
	for axis, key := range keys {
		if indexes[axis], err = expr.AsIndex(key); err != nil {
			return nil, err
		}
	}
	return array.Select(indexes)
}
