package clc

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/vectors"
)

// lowestAddress is above any computed value, and any selection of a vector's lanes.
const lowestAddress = 4096

// pointerIn recognises a pointer, or an array, which decays to one. A slice does not.
func pointerIn(value types.Value) (c.PointerValue, bool) {
	pointer, ok := value.(c.Pointing)
	if !ok {
		return c.PointerValue{}, false
	}
	return pointer.Pointer(), true
}

// addressAsNumber leaves all but a pointer as it is.
func addressAsNumber(value types.Value) types.Value {
	if pointer, ok := pointerIn(value); ok {
		return vectors.Integer(vectors.ULong, pointer.Addr).Value()
	}
	return value
}

func (e *evaluator) member(node Member) (types.Value, error) {
	owner, err := e.operand(node.Owner)
	if err != nil {
		return nil, err
	}
	switch owner := owner.(type) {
	case vectors.Vector:
		return owner.Swizzle(node.Name)
	case c.Slice:
		return e.memberOfEach(owner, node.Name)
	case c.Pointing:
		return nil, fmt.Errorf("%s is a pointer: write ->%s", owner.(types.Value).TypeName(), node.Name)
	}
	if value, ok := types.Member(owner, node.Name); ok {
		return value, nil
	}
	return nil, fmt.Errorf("%s has no member %s", owner.TypeName(), node.Name)
}

func (e *evaluator) index(node Index) (types.Value, error) {
	operands, err := e.operands(node.Owner, node.Index)
	if err != nil {
		return nil, err
	}
	i, err := expr.AsIndex(operands[1])
	if err != nil && !e.isUnevaluated {
		return nil, err
	}
	return e.element(operands[0], i)
}

func (e *evaluator) element(owner types.Value, i int64) (types.Value, error) {
	if !e.isUnevaluated {
		return index(owner, i)
	}
	if pointer, ok := pointerIn(owner); ok && pointer.Type.Target() != nil {
		return zeroOf(pointer.Type.Target()), nil
	}
	return index(owner, 0)
}

func index(owner types.Value, i int64) (types.Value, error) {
	if indexer, ok := owner.(types.Indexer); ok {
		return indexer.Index(i)
	}
	return nil, fmt.Errorf("%s is neither an array nor a pointer", owner.TypeName())
}

// locate gives a value's type, and its place if it has one.
func locate(value types.Value) (types.Type, types.Place) {
	switch value := value.(type) {
	case types.Stored:
		return value.Location()
	case c.Pointing:
		return value.Pointer().Type, types.Place{}
	}
	return nil, types.Place{}
}

func addressOf(value types.Value) (types.Value, error) {
	layout, place := locate(value)
	if place.Addr < lowestAddress || ndarray.IsTemporary(types.Strided{Memory: place.Memory}) {
		return nil, fmt.Errorf("this %s has no address", value.TypeName())
	}
	return c.PointerTo(layout).Value(place.Memory, place.Addr), nil
}

// pointerArithmetic applies an operator when either side is a pointer.
func pointerArithmetic(operator string, left, right types.Value) (types.Value, error) {
	first, leftPoints := pointerIn(left)
	second, rightPoints := pointerIn(right)
	switch {
	case vectors.IsComparison(operator):
		return binaryOperation(operator).once([]types.Value{addressAsNumber(left), addressAsNumber(right)})
	case operator != "+" && operator != "-":
		return nil, fmt.Errorf("%s cannot be applied to a pointer", operator)
	case operator == "+" && !leftPoints:
		return pointerArithmetic(operator, right, left)
	case !leftPoints || rightPoints && operator == "+" || first.Type.Target() == nil || first.Type.Target().Size() == 0:
		return nil, fmt.Errorf("%s cannot be applied to %s and %s", operator, left.TypeName(), right.TypeName())
	}
	size := int64(first.Type.Target().Size())
	if rightPoints {
		if areApart(first, second) {
			return nil, errors.New("the pointers are into different buffers, so their difference is undefined: for that of the elements, write a[:] - b[:]")
		}
		return vectors.Integer(vectors.Long, uint64(int64(first.Addr-second.Addr)/size)).Value(), nil
	}
	offset, err := expr.AsIndex(right)
	if operator == "-" {
		offset = -offset
	}
	return first.Type.Value(first.Memory, first.Addr+uint64(offset*size)), err
}

// areApart reports whether two pointers are certainly into different buffers. One may be at its buffer's end.
func areApart(a, b c.PointerValue) bool {
	excludes := func(p c.PointerValue, addr uint64) bool {
		extents, ok := p.Memory.(c.Extents)
		if !ok {
			return false
		}
		start, end, ok := extents.Extent(p.Addr)
		return ok && (addr < start || addr > end)
	}
	return excludes(a, b.Addr) && excludes(b, a.Addr)
}
