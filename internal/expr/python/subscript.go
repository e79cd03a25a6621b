package python

import (
	"errors"
	"fmt"
	"math"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// slice gives a value with the fields that a slice of the program's has.
func (e *evaluator) slice(node syntax.Slice) (types.Value, error) {
	var parts sliceValue
	for i, part := range []syntax.Node{node.Start, node.Stop, node.Step} {
		if parts[i] = numba.None; part != nil {
			var err error
			if parts[i], err = e.operand(part); err != nil {
				return nil, err
			}
		}
	}
	return parts, nil
}

type sliceValue [3]types.Value

func (sliceValue) TypeName() string { return "slice" }

func (v sliceValue) Format(line *types.Line) {
	line.List("slice(", ")", 3, func(i int64) { v[i].Format(line) })
}

func (v sliceValue) Fields() []types.Field {
	return []types.Field{{Name: "start", Value: v[0]}, {Name: "stop", Value: v[1]}, {Name: "step", Value: v[2]}}
}

func sliceIn(value types.Value) (slice ndarray.Slice, err error) {
	for name, part := range map[string]**int64{"start": &slice.Start, "stop": &slice.Stop, "step": &slice.Step} {
		bound, _ := types.Member(value, name)
		if isNone(bound) {
			continue
		}
		i, ok := positionIn(bound)
		if !ok {
			return slice, errors.New("TypeError: slice indices must be integers or None or have an __index__ method")
		}
		*part = &i
	}
	return slice, nil
}

// positionIn takes what Python can use as an index. One too large for any length becomes the largest.
func positionIn(value types.Value) (int64, bool) {
	value = unwrapped(value)
	n, ok := integerIn(value)
	switch {
	case !ok || classOf(value) == "numpy.bool":
		return 0, false
	case n.IsInt64():
		return n.Int64(), true
	}
	return int64(n.Sign()) * math.MaxInt64, true
}

func (e *evaluator) subscript(node syntax.Subscript) (types.Value, error) {
	operands, err := e.operands(node.Owner, node.Key)
	if err != nil {
		return nil, err
	}
	owner, key := operands[0], operands[1]
	name, isName := stringIn(key)
	switch class := classOf(owner); {
	case isArray(owner):
		return e.indexArray(owner.(numba.Array), key)
	case class == "dict":
		return e.lookUp(owner, key)
	case class == "numpy.void" && isName:
		if field, ok := types.Member(owner, name); ok {
			return element(field), nil
		}
		return nil, fmt.Errorf("ValueError: no field of name %s", name)
	case class == "numpy.void":
		field, err := e.indexSequence(owner, key)
		return element(field), err
	case isNumPys(owner):
		array, err := toArray(e, owner)
		if err == nil {
			array, err = e.indexArray(array.(numba.Array), key)
		}
		if err != nil {
			return nil, errors.New("IndexError: invalid index to scalar variable")
		}
		return array, nil
	}
	return e.indexSequence(owner, key)
}

func (e *evaluator) lookUp(dict, key types.Value) (types.Value, error) {
	keys, _ := numba.Items(dict)
	values, _ := numba.Values(dict)
	if class := classOf(key); class == "list" || isArray(key) {
		return nil, fmt.Errorf("TypeError: unhashable type: '%s'", class)
	}
	switch i, err := e.indexOf(keys, key); {
	case err != nil:
		return nil, err
	case i >= 0:
		return values.Item(i), nil
	}
	return nil, fmt.Errorf("KeyError: %s", show(key))
}

func (e *evaluator) indexSequence(owner, key types.Value) (types.Value, error) {
	class := classOf(owner)
	items, ok := numba.Items(owner)
	if !ok || class == "set" {
		return nil, fmt.Errorf("TypeError: '%s' object is not subscriptable", class)
	}
	if classOf(key) == "slice" {
		return e.sliceSequence(owner, items, key)
	}
	if class == "str" {
		class = "string"
	}
	switch i, ok := positionIn(key); {
	case !ok:
		return nil, fmt.Errorf("TypeError: %s indices must be integers or slices, not %s", class, classOf(key))
	case i < -items.Len() || i >= items.Len():
		return nil, fmt.Errorf("IndexError: %s index out of range", class)
	case i < 0:
		return items.Item(i + items.Len()), nil
	default:
		return items.Item(i), nil
	}
}

func (e *evaluator) sliceSequence(owner types.Value, items types.Sequence, key types.Value) (types.Value, error) {
	slice, err := sliceIn(key)
	if err != nil {
		return nil, err
	}
	start, count, step, err := slice.Within(items.Len())
	switch class := classOf(owner); {
	case err != nil:
		return nil, err
	case class == "list" || class == "tuple":
		return numba.NewList(count, func(i int64) types.Value { return items.Item(start + i*step) }, class == "tuple"), nil
	case class != "str" && class != "bytes":
		return nil, fmt.Errorf("TypeError: a '%s' object cannot be sliced here", class)
	}
	if step != 1 {
		if err := e.Reserve(count, 4); err != nil {
			return nil, err
		}
	}
	return numba.Substring(owner, start, count, step)
}

var errBadIndex = errors.New("IndexError: only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid indices")

func (e *evaluator) indexArray(array numba.Array, key types.Value) (_ types.Value, err error) {
	if name, ok := stringIn(key); ok && array.FieldNames() != nil {
		if field, ok := array.Field(name); ok {
			return field, nil
		}
		return nil, fmt.Errorf("ValueError: no field of name %s", name)
	}
	items, isTuple := numba.Items(key)
	if !isTuple || classOf(key) != "tuple" {
		items, _ = numba.Items(newSequence([]types.Value{key}, true))
	}
	if items.Len() > 2*ndarray.MaxRank {
		return nil, errors.New("IndexError: too many indices for array")
	}
	keys, givesElement := make([]ndarray.Key, items.Len()), true
	for i := range keys {
		if keys[i], err = e.arrayKey(items.Item(int64(i))); err != nil {
			return nil, err
		}
		_, isPosition := keys[i].(ndarray.Position)
		givesElement = givesElement && isPosition
	}
	view, err := ndarray.Index(array.Strided, keys)
	switch {
	case err != nil:
		return nil, err
	case givesElement && len(view.Shape) == 0:
		return element(view.First()), nil
	case givesElement && len(keys) > 0: // by the names that its rows have
		var row types.Value = array
		for axis, key := range keys {
			i := int64(key.(ndarray.Position))
			row = row.(numba.Array).Item((i + array.Shape[axis]) % array.Shape[axis])
		}
		return row, nil
	}
	return array.View(view), nil
}

func (e *evaluator) arrayKey(key types.Value) (ndarray.Key, error) {
	dtype, _ := dtypeOf(key)
	switch i, isPosition := positionIn(key); {
	case isNone(key):
		return ndarray.NewAxis{}, nil
	case key.TypeName() == ellipsis.TypeName() || key.TypeName() == "...":
		return ndarray.Ellipsis{}, nil
	case classOf(key) == "slice":
		return sliceIn(key)
	case isPosition && dtype != ndarray.Bool:
		return ndarray.Position(i), nil
	case !isArrayLike(key):
		if err := expr.Available(key); err != nil {
			return nil, err
		}
		return nil, errBadIndex
	}
	numbers, err := e.toNumbers(key)
	switch {
	case err != nil:
		return nil, err
	case numbers.DType == ndarray.Bool:
		positions, err := e.Nonzero(numbers)
		return ndarray.Mask{Shape: numbers.Shape, True: positions}, err
	case ndarray.IsInteger(numbers.DType) || numbers.Count() == 0 && !isArray(key):
		return ndarray.Positions{Numbers: numbers, FirstOutside: e.FirstOutside}, nil
	}
	return nil, errBadIndex
}
