package clc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// farthest keeps indexes, and the bytes between them, from overflowing.
const farthest = math.MaxInt64 >> 16

func hasSlice(values ...types.Value) bool {
	return slices.ContainsFunc(values, func(value types.Value) bool {
		_, ok := value.(c.Slice)
		return ok
	})
}

// describe tells a slice from the array that has the same type.
func describe(value types.Value) string {
	if hasSlice(value) {
		return "a slice"
	}
	return value.TypeName()
}

func (e *evaluator) slice(node Slice) (types.Value, error) {
	owner, err := e.operand(node.Owner)
	if err != nil {
		return nil, err
	}
	var bounds [3]*int64
	for i, part := range []Node{node.Start, node.Stop, node.Step} {
		if part == nil {
			continue
		}
		value, err := e.operand(part)
		if err != nil {
			return nil, err
		}
		bound, err := expr.AsIndex(value)
		if err != nil {
			return nil, err
		}
		bounds[i] = &bound
	}
	step := int64(1)
	if bounds[2] != nil {
		step = *bounds[2]
	}
	return e.sliceOf(owner, bounds[0], bounds[1], step)
}

// sliceOf takes indexes as C does: a negative one lies before the pointer, and one out of range is an error.
func (e *evaluator) sliceOf(owner types.Value, from, to *int64, step int64) (types.Value, error) {
	view, err := elementsOf(owner)
	if err != nil {
		return nil, err
	}
	start, count, err := indexRange(owner, from, to, step)
	if err != nil {
		return nil, err
	}
	if count > 0 && !e.isUnevaluated {
		for _, i := range []int64{start, start + (count-1)*step} {
			if _, err := index(owner, i); err != nil {
				return nil, err
			}
		}
	}
	stride := view.Strides[0]
	view.Addr += uint64(start * stride)
	view.Shape, view.Strides = []int64{count}, []int64{step * stride}
	if e.isUnevaluated {
		view.Memory = zeros{}
	}
	return c.Slice{Strided: view}, nil
}

// elementsOf says where the elements lie, but not how many there are.
func elementsOf(owner types.Value) (types.Strided, error) {
	if slice, ok := owner.(c.Slice); ok {
		return slice.Strided, nil
	}
	pointer, ok := pointerIn(owner)
	if !ok {
		return types.Strided{}, fmt.Errorf("%s is neither an array nor a pointer", owner.TypeName())
	}
	element := pointer.Type.Target()
	if element == nil {
		return types.Strided{}, fmt.Errorf("a %s does not point to a value", owner.TypeName())
	}
	return types.Strided{Memory: pointer.Memory, Addr: pointer.Addr, Element: element, Strides: []int64{int64(element.Size())}}, nil
}

// indexRange fills in the bounds that are left out, as Python does.
func indexRange(owner types.Value, from, to *int64, step int64) (start, count int64, err error) {
	sequence, hasLength := owner.(types.Sequence)
	var stop int64
	switch {
	case step == 0:
		return 0, 0, errors.New("a slice's step cannot be zero")
	case !hasLength && (step > 0 && to == nil || step < 0 && from == nil):
		return 0, 0, fmt.Errorf("the length of this %s is not known: give one, as in p[0:100]", owner.TypeName())
	case step > 0 && to == nil:
		stop = sequence.Len()
	case step < 0 && from == nil:
		start = sequence.Len() - 1
	}
	if step < 0 {
		stop = -1
	}
	if from != nil {
		start = *from
	}
	if to != nil {
		stop = *to
	}
	distance, stride := stop-start, step
	if step < 0 {
		distance, stride = -distance, -step
	}
	if distance < 0 || max(start, stop, step) > farthest || min(start, stop, step) < -farthest {
		return 0, 0, fmt.Errorf("there is no range from %d to %d in steps of %d", start, stop, step)
	}
	return start, (distance + stride - 1) / stride, nil
}

// memberOfEach is cells[0:n].mass, or points[0:n].xy. A member or one lane is a view, so it can be set.
func (e *evaluator) memberOfEach(slice c.Slice, name string) (types.Value, error) {
	var member c.Member
	switch element := slice.Element.(type) {
	case c.Struct:
		i := slices.IndexFunc(element.Members, func(m c.Member) bool { return m.Name == name })
		if i >= 0 {
			member = element.Members[i]
		}
	case vectors.Type:
		lanes, err := element.Select(name)
		if err != nil {
			return nil, err
		}
		if len(lanes) > 1 {
			return e.apply(operation{compute: func(n []vectors.Number) (vectors.Number, error) {
				swizzled, err := n[0].Value().(vectors.Vector).Swizzle(name)
				if err != nil {
					return n[0], err
				}
				return vectors.NumberOf(swizzled)
			}}, slice)
		}
		member = c.Member{Offset: uint64(lanes[0]) * element.Element.Size(), Type: element.Element}
	}
	if member.Type == nil {
		return nil, fmt.Errorf("%s has no member %s", slice.Element.Name(), name)
	}
	slice.Addr += member.Offset
	slice.Element = member.Type
	return slice, nil
}
