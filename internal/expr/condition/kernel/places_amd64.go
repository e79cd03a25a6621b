package kernel

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/types"
	ctypes "github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// largest bounds sizes and offsets, so that one of each fits an instruction.
const largest = 1 << 30

// place is a variable, a member or an element that is safe to read.
type place struct {
	typ types.Type
	// reach makes its checks, and gives where the place is. Unless isLeaf is set, it overwrites both slots.
	reach  func(depth int) x86.Operand
	isLeaf bool
}

// place gives nil for what cannot be compiled.
func (c *compiler) place(node clc.Node) *place {
	switch node := node.(type) {
	case clc.Name:
		return c.variable(node.Name)
	case clc.Member:
		return member(c.place(node.Owner), node.Name)
	case clc.Index:
		return c.element(node.Owner, c.scalar(node.Index))
	case clc.Unary:
		if node.Operator == "*" {
			return c.element(node.Operand, c.constant(vectors.Integer(vectors.Int, 0)))
		}
	}
	return nil
}

func (c *compiler) variable(name string) *place {
	v, ok := c.Lookup(name)
	if !ok || v.Type == nil || v.Type.Size() >= largest || v.State >= largest || v.Base != Absolute && v.Offset >= largest {
		return nil
	}
	return &place{typ: v.Type, isLeaf: true, reach: func(int) x86.Operand {
		if v.State != 0 {
			c.CompareByte(x86.Memory(record, int32(v.State)), 1)
			c.JumpIf(x86.NotEqual, c.trap)
		}
		switch v.Base {
		case Item:
			return x86.Memory(record, int32(v.Offset))
		case Group:
			return x86.Memory(header, int32(v.Offset))
		}
		c.Integer(x86.Load, spare, x86.Constant(v.Offset))
		return x86.Memory(spare, 0)
	}}
}

// part gives nil unless it lies within the whole.
func (p *place) part(typ types.Type, offset uint64) *place {
	if offset > p.typ.Size() || typ.Size() > p.typ.Size()-offset {
		return nil
	}
	return &place{typ: typ, isLeaf: p.isLeaf, reach: func(depth int) x86.Operand {
		return p.reach(depth).Plus(offset)
	}}
}

// lane gives nil for a 3-vector's padding.
func (p *place) lane(vector vectors.Type, i int) *place {
	if i >= vector.Lanes {
		return nil
	}
	return p.part(vector.Element, uint64(i)*vector.Element.Size())
}

func member(owner *place, name string) *place {
	if owner == nil {
		return nil
	}
	structure, _ := owner.typ.(ctypes.Struct)
	i := slices.IndexFunc(structure.Members, func(m ctypes.Member) bool { return m.Name == name })
	if i < 0 {
		return nil
	}
	return owner.part(structure.Members[i].Type, structure.Members[i].Offset)
}

// memberValue reads a member, or the lanes of a swizzle.
func (c *compiler) memberValue(node clc.Member) operand {
	owner := c.place(node.Owner)
	if owner == nil {
		return nil
	}
	vector, isVector := owner.typ.(vectors.Type)
	if !isVector {
		return c.read(member(owner, node.Name))
	}
	lanes, err := vector.Select(node.Name)
	if err != nil {
		return nil
	}
	return eachLane(len(lanes), func(i int) *value { return c.readScalar(owner.lane(vector, lanes[i])) })
}

func (c *compiler) read(p *place) operand {
	if p == nil {
		return nil
	}
	if vector, ok := p.typ.(vectors.Type); ok {
		return eachLane(vector.Lanes, func(i int) *value { return c.readScalar(p.lane(vector, i)) })
	}
	return eachLane(1, func(int) *value { return c.readScalar(p) })
}

func (c *compiler) readScalar(p *place) *value {
	if p == nil {
		return nil
	}
	v := &value{isLeaf: p.isLeaf}
	if pointer, ok := p.typ.(ctypes.Pointer); ok && !pointer.IsReference {
		v.Scalar, v.pointer = vectors.ULong, &pointer
	} else if scalar, lanes, ok := clc.Arithmetic(p.typ); ok && lanes == 1 && isCompiled(scalar) {
		v.Scalar = scalar
	} else {
		return nil
	}
	v.emit = func(slot x86.Register, depth int) { c.load(v.Scalar, slot, p.reach(depth)) }
	return v
}

func (c *compiler) element(owner clc.Node, index *value) *place {
	if index == nil || index.isFloat() || index.pointer != nil {
		return nil
	}
	var pointer operand
	if whole := c.place(owner); whole == nil {
		pointer = c.operand(owner)
	} else if array, ok := whole.typ.(ctypes.Array); ok {
		return c.arrayElement(whole, array.Element, uint64(array.Length), index)
	} else if vector, ok := whole.typ.(vectors.Type); ok {
		return c.arrayElement(whole, vector.Element, uint64(vector.Lanes), index)
	} else {
		pointer = c.read(whole)
	}
	if len(pointer) != 1 || targetOf(pointer[0]) == nil {
		return nil
	}
	return c.bufferElement(pointer[0], index)
}

func (c *compiler) arrayElement(whole *place, element types.Type, length uint64, index *value) *place {
	switch {
	case length >= largest || index.isConstant && index.bits >= length:
		return nil
	case index.isConstant:
		return whole.part(element, index.bits*element.Size())
	}
	start := &value{Scalar: vectors.ULong, isLeaf: whole.isLeaf, emit: func(slot x86.Register, depth int) {
		c.Integer(x86.AddressOf, slot, whole.reach(depth))
	}}
	return &place{typ: element, reach: func(depth int) x86.Operand {
		c.both(start, index, depth)
		c.CompareWith(x86.Direct(second), int32(length))
		c.JumpIf(x86.AboveOrEqual, c.trap) // as is a negative one
		c.Integer(x86.Multiply, second, x86.Constant(element.Size()))
		c.Integer(x86.Add, first, x86.Direct(second))
		return x86.Memory(first, 0)
	}}
}

// targetOf gives nil for all but a pointer to something that can be indexed.
func targetOf(v *value) types.Type {
	if v.pointer == nil {
		return nil
	}
	target := v.pointer.Target()
	if target == nil || target.Size() == 0 || target.Size() >= largest {
		return nil
	}
	return target
}

// scale turns the index in the second slot into bytes.
func (c *compiler) scale(index *value, element types.Type) {
	c.requireLong(index.Scalar, second)
	c.Integer(x86.Multiply, second, x86.Constant(element.Size()))
	c.JumpIf(x86.Overflow, c.trap)
}

// offsetPointer is p + i, i + p or p - i.
func (c *compiler) offsetPointer(operator string, pointer, index *value) *value {
	if operator == "+" && pointer.pointer == nil {
		pointer, index = index, pointer
	}
	target := targetOf(pointer)
	if operator != "+" && operator != "-" || target == nil || index.isFloat() || index.pointer != nil {
		return nil
	}
	moved := c.combine(pointer, index, func() {
		c.scale(index, target)
		c.Integer(integerOperators[operator], first, x86.Direct(second))
	})
	moved.pointer = pointer.pointer
	return moved
}

// bufferElement requires that the pointer is into one of the launch's buffers, and the element within the same.
func (c *compiler) bufferElement(pointer, index *value) *place {
	element := targetOf(pointer)
	start, end := x86.Memory(extent, -16), x86.Memory(extent, -8)
	return &place{typ: element, reach: func(depth int) x86.Operand {
		c.both(pointer, index, depth)
		c.scale(index, element)
		c.Integer(x86.Add, second, x86.Direct(first))

		c.Integer(x86.Load, extent, headerWord(ExtentsWord))
		c.Integer(x86.Load, spare, headerWord(ExtentCountWord))
		next := c.Label()
		c.Place(next)
		c.Increase(spare, -1)
		c.JumpIf(x86.Negative, c.trap)
		c.Increase(extent, 16)
		c.Integer(x86.Compare, first, start)
		c.JumpIf(x86.Below, next)
		c.Integer(x86.Compare, first, end)
		c.JumpIf(x86.AboveOrEqual, next)

		c.Integer(x86.Compare, second, start)
		c.JumpIf(x86.Below, c.trap)
		c.Integer(x86.Load, first, end)
		c.Integer(x86.Subtract, first, x86.Direct(second))
		c.JumpIf(x86.Below, c.trap)
		c.CompareWith(x86.Direct(first), int32(element.Size()))
		c.JumpIf(x86.Below, c.trap)
		return x86.Memory(second, 0)
	}}
}
