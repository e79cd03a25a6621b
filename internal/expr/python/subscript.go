package python

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// subscript evaluates what follows an opening bracket.
func (e evaluator) subscript(owner types.Value) (types.Value, error) {
	if err := expr.Available(owner); err != nil {
		return nil, err
	}
	if e.Next.Kind == expr.String {
		return e.keyed(owner)
	}
	indexes, isTuple, err := e.indexes()
	if err != nil {
		return nil, err
	}
	if array, ok := owner.(numba.Array); ok {
		return array.Select(indexes)
	}
	if isTuple {
		return nil, fmt.Errorf("TypeError: a tuple cannot index %s", owner.TypeName())
	}
	return item(owner, indexes[0])
}

func item(owner types.Value, i int64) (types.Value, error) {
	switch owner := owner.(type) {
	case types.Indexer:
		return owner.Index(i)
	case types.Sequence:
		length := owner.Len()
		if i < -length || i >= length {
			return nil, fmt.Errorf("IndexError: index %d is out of range for length %d", i, length)
		}
		if i < 0 {
			i += length
		}
		return owner.Item(i), nil
	}
	return nil, fmt.Errorf("TypeError: an integer cannot index %s", owner.TypeName())
}

// indexes reads integers up to the closing bracket.
func (e evaluator) indexes() (indexes []int64, isTuple bool, err error) {
	if ahead := *e.Tokens; ahead.Accept("(") && ahead.Accept(")") {
		*e.Tokens = ahead
		return nil, true, e.Expect("]")
	}
	for {
		value, err := e.expression()
		if err != nil {
			return nil, false, err
		}
		i, err := expr.AsIndex(value)
		if err != nil {
			return nil, false, err
		}
		indexes = append(indexes, i)
		if !e.Accept(",") {
			return indexes, isTuple, e.Expect("]")
		}
		if isTuple = true; e.Accept("]") {
			return indexes, true, nil
		}
	}
}

func (e evaluator) keyed(owner types.Value) (types.Value, error) {
	literal := e.Take().Text
	key, err := unquote(literal)
	if err != nil {
		return nil, fmt.Errorf("SyntaxError: bad escape in %s", literal)
	}
	keyed, ok := owner.(numba.Keyed)
	if !ok {
		return nil, fmt.Errorf("TypeError: a string cannot index %s", owner.TypeName())
	}
	value, ok := keyed.Key(key)
	if !ok {
		return nil, fmt.Errorf("KeyError: %s", literal)
	}
	return value, e.Expect("]")
}

func unquote(literal string) (string, error) {
	var text strings.Builder
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		character, _, tail, err := strconv.UnquoteChar(rest, literal[0])
		if err != nil {
			return "", err
		}
		text.WriteRune(character)
		rest = tail
	}
	return text.String(), nil
}
