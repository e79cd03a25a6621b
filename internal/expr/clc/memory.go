package clc

import (
	"errors"
	"fmt"
	"math"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// pointerIn recognises a pointer, or an array, which decays to one.
func pointerIn(value types.Value) (c.PointerValue, bool) {
	pointer, ok := value.(c.Pointing)
	if !ok {
		return c.PointerValue{}, false
	}
	return pointer.Pointer(), true
}

func numberOrAddress(value types.Value) (vectors.Number, error) {
	if pointer, ok := pointerIn(value); ok {
		return vectors.Integer(vectors.ULong, pointer.Addr), nil
	}
	return vectors.NumberOf(value)
}

func member(owner types.Value, name string) (types.Value, error) {
	if vector, ok := owner.(vectors.Vector); ok {
		return vector.Swizzle(name)
	}
	if _, isPointer := pointerIn(owner); isPointer {
		return nil, fmt.Errorf("%s is a pointer: write ->%s", owner.TypeName(), name)
	}
	if value, ok := types.Member(owner, name); ok {
		return value, nil
	}
	return nil, fmt.Errorf("%s has no member %s", owner.TypeName(), name)
}

func index(owner types.Value, i int64) (types.Value, error) {
	if indexer, ok := owner.(types.Indexer); ok {
		return indexer.Index(i)
	}
	return nil, fmt.Errorf("%s is neither an array nor a pointer", owner.TypeName())
}

// slice is owner[from:to].
func slice(owner, from, to types.Value) (types.Value, error) {
	start, err := expr.AsIndex(from)
	end, failure := expr.AsIndex(to)
	pointer, isPointer := pointerIn(owner)
	switch {
	case err != nil || failure != nil:
		return nil, errors.Join(err, failure)
	case !isPointer:
		return nil, fmt.Errorf("%s is neither an array nor a pointer", owner.TypeName())
	case end < start || end-start < 0 || end-start > math.MaxInt64>>16:
		return nil, fmt.Errorf("there is no range from %d to %d", start, end)
	}
	for _, i := range []int64{start, max(start, end-1)} {
		if _, err := index(owner, i); err != nil {
			return nil, err
		}
	}
	element := pointer.Type.Target()
	return c.ArrayOf(element, end-start).At(pointer.Memory, pointer.Addr+uint64(start)*element.Size()), nil
}

func castPointer(to typeName, value types.Value) (types.Value, error) {
	from, ok := pointerIn(value)
	if !ok {
		return nil, fmt.Errorf("only a pointer can be cast to a pointer, not %s", value.TypeName())
	}
	return to.layout().(c.Pointer).Value(from.Memory, from.Addr), nil
}

// locate gives a value's type, and its place if it has one.
func locate(value types.Value) (types.Type, types.Place) {
	switch value := value.(type) {
	case interface{ AsInt() types.Int }:
		return value.AsInt().Type, value.AsInt().Place
	case types.Float:
		return value.Type, value.Place
	case vectors.Vector:
		return value.Type, types.Place{Memory: value.Memory, Addr: value.Addr}
	case c.Located:
		return value.Location()
	case c.Pointing:
		return value.Pointer().Type, types.Place{}
	}
	return nil, types.Place{}
}

func layoutOf(value types.Value) types.Type {
	layout, _ := locate(value)
	return layout
}

func addressOf(value types.Value) (types.Value, error) {
	layout, place := locate(value)
	if place.Addr < 4096 { // a computed value, or some lanes of a vector
		return nil, fmt.Errorf("this %s has no address", value.TypeName())
	}
	return c.PointerTo(layout).Value(place.Memory, place.Addr), nil
}

// pointerArithmetic handles an operator if either side is a pointer.
func pointerArithmetic(operator string, left, right types.Value) (result types.Value, handled bool, err error) {
	first, leftIs := pointerIn(left)
	second, rightIs := pointerIn(right)
	switch {
	case !leftIs && !rightIs:
		return nil, false, nil
	case operator == "+" && !leftIs:
		return pointerArithmetic(operator, right, left)
	case operator != "+" && operator != "-":
		return compareAddresses(operator, left, right)
	case !leftIs || rightIs && operator == "+" || first.Type.Target() == nil || first.Type.Target().Size() == 0:
		return nil, true, fmt.Errorf("%s cannot be applied to %s and %s", operator, left.TypeName(), right.TypeName())
	}
	size := int64(first.Type.Target().Size())
	if rightIs {
		return vectors.Integer(vectors.Long, uint64(int64(first.Addr-second.Addr)/size)).Value(), true, nil
	}
	offset, err := expr.AsIndex(right)
	if operator == "-" {
		offset = -offset
	}
	return first.Type.Value(first.Memory, first.Addr+uint64(offset*size)), true, err
}

func compareAddresses(operator string, left, right types.Value) (types.Value, bool, error) {
	first, err := numberOrAddress(left)
	second, failure := numberOrAddress(right)
	if err = errors.Join(err, failure); err == nil && !vectors.IsComparison(operator) {
		err = fmt.Errorf("%s cannot be applied to a pointer", operator)
	}
	if err == nil {
		first, err = vectors.Binary(operator, first, second)
	}
	if err != nil {
		return nil, true, err
	}
	return first.Value(), true, nil
}
