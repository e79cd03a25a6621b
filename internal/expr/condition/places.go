package condition

import (
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// place is a variable, an element or a member.
type place struct {
	typ types.Type
	// isElement means that it is in an array or a record, and so a number here is NumPy's.
	isElement bool
	cost
	// reach emits what it takes to find the place. The operand may depend on the lane's integer register.
	reach func(l lane, depth int) x86.Operand
}

func (c *compiler) scratch(depth int) x86.Operand {
	return c.Record.operand().Plus(c.Scratch + 8*uint64(depth))
}

// requireState gives the record that a variable is in.
func (c *compiler) requireState(v Variable, version Version, l lane, otherwise x86.Label) x86.Operand {
	record := c.Record.operand()
	if v.Pointer != 0 {
		record = c.follow(record.Plus(v.Pointer), l)
	}
	matched := c.Label()
	for i, state := range version.States {
		if c.CompareWith(record.Plus(v.State), state); i < len(version.States)-1 {
			c.JumpIf(x86.Equal, matched)
		} else {
			c.JumpIf(x86.NotEqual, otherwise)
		}
	}
	c.Place(matched)
	return record
}

// follow gives up on a pointer into the first pages, such as a field that is not yet set.
func (c *compiler) follow(pointer x86.Operand, l lane) x86.Operand {
	const lowest = 1 << 16
	c.integer(x86.Load, l, pointer)
	c.CompareWith(x86.Direct(l.integer()), lowest)
	c.JumpIf(x86.Less, c.trap)
	return pointedTo(l)
}

func (c *compiler) variable(name string, v Variable) *place {
	if len(v.Versions) == 0 {
		return nil
	}
	i, isChosen := c.chosen[name]
	if !isChosen && len(v.Versions) > 1 {
		c.undecided, i = name, len(v.Versions)-1
	}
	version := v.Versions[i]
	return &place{typ: version.Type, reach: func(l lane, _ int) x86.Operand { return c.requireState(v, version, l, c.trap).Plus(version.Offset) }}
}

// locate gives nil for what is not a place, or cannot be compiled.
func (c *compiler) locate(node syntax.Node) *place {
	if v, ok := c.Lookup(syntax.Dotted(node)); ok {
		return c.variable(syntax.Dotted(node), v)
	}
	switch node := node.(type) {
	case syntax.Attribute:
		owner := c.locate(node.Owner)
		if found := part(owner, node.Name); found != nil {
			return found
		}
		return c.member(owner, func(t types.Type) (numba.Route, bool) { return numba.AttributeRoute(t, node.Name) })
	case syntax.Subscript:
		if found := c.element(node, nil); found != nil {
			return found
		}
		key, _, ok := c.fold(node.Key)
		if !ok {
			return nil
		}
		return c.member(c.locate(node.Owner), func(t types.Type) (numba.Route, bool) { return numba.ItemRoute(t, key) })
	}
	return nil
}

func (c *compiler) member(owner *place, find func(types.Type) (numba.Route, bool)) *place {
	if owner == nil {
		return nil
	}
	route, ok := find(owner.typ)
	if !ok || slices.Max(append(route.Pointers, route.Offset)) > math.MaxInt32/2 {
		return nil
	}
	return &place{route.Type, route.InRecord || owner.isElement, owner.cost, func(l lane, depth int) x86.Operand {
		at := owner.reach(l, depth)
		for _, offset := range route.Pointers {
			at = c.follow(at.Plus(offset), l)
		}
		return at.Plus(route.Offset)
	}}
}

// array gives the place of an array's header. Reaching it checks the header as the adapter does.
func (c *compiler) array(node syntax.Node) (*place, numba.Header) {
	found := c.locate(node)
	if found == nil {
		return nil, numba.Header{}
	}
	header, ok := numba.HeaderOf(found.typ)
	if !ok {
		return nil, header
	}
	return &place{cost: found.cost, reach: func(l lane, depth int) x86.Operand {
		at := found.reach(l, depth)
		c.CompareWith(at.Plus(header.ItemSize), int32(header.Element.Size()))
		c.JumpIf(x86.NotEqual, c.trap)
		return at
	}}, header
}

// element takes a[i, j] and a[i][j] alike. The later keys are those that follow the node.
func (c *compiler) element(node syntax.Subscript, later []syntax.Node) *place {
	keys := []syntax.Node{node.Key}
	if tuple, ok := node.Key.(syntax.Tuple); ok {
		keys = tuple.Items
	}
	keys = slices.Concat(keys, later)
	array, header := c.array(node.Owner)
	if inner, ok := node.Owner.(syntax.Subscript); ok && array == nil {
		return c.element(inner, keys)
	}
	if array == nil || len(keys) != header.Rank || len(keys) == 0 {
		return nil
	}
	// The first word of scratch has the header's address, and the second the element's so far.
	found, indexes := &place{typ: header.Element, isElement: true, cost: cost{true, max(array.words, 2)}}, make([]*number, len(keys))
	for axis, key := range keys {
		if indexes[axis] = c.number(key); indexes[axis] == nil || !ndarray.IsInteger(indexes[axis].dtype) {
			return nil
		}
		found.words = max(found.words, indexes[axis].words+2)
	}
	found.reach = func(_ lane, depth int) x86.Operand {
		at := array.reach(second, depth)
		isFixed := at.Base() == c.Record.operand().Base()
		if !isFixed {
			c.integer(x86.AddressOf, second, at)
			c.integer(x86.Store, second, c.scratch(depth))
			at = pointedTo(second)
		}
		c.follow(at.Plus(header.Data), first)
		for axis, index := range indexes {
			c.integer(x86.Store, first, c.scratch(depth+1))
			if index.emit(first, depth+2); !isFixed {
				c.integer(x86.Load, second, c.scratch(depth))
			}
			c.wrapIndex(at.Plus(header.Shape + 8*uint64(axis)))
			c.integer(x86.Multiply, first, at.Plus(header.Strides+8*uint64(axis)))
			c.integer(x86.Add, first, c.scratch(depth+1))
		}
		return pointedTo(first)
	}
	return found
}

// wrapIndex counts a negative index in the first lane from the end, and checks its range.
func (c *compiler) wrapIndex(length x86.Operand) {
	inRange := c.Label()
	c.integer(x86.Compare, first, length)
	c.JumpIf(x86.Below, inRange)
	c.integer(x86.Add, first, length)
	c.JumpIf(x86.Below.Opposite(), c.trap) // only an index from -length to -1 carries
	c.Place(inRange)
}

// read gives the number at a place.
func (c *compiler) read(p *place) *number {
	if p == nil {
		return nil
	}
	dtype, mask, ok := numba.NumberLayout(p.typ)
	if !ok || dtype.Kind == types.KindComplex || dtype.Kind == types.KindFloat && dtype.Size < 4 {
		return nil
	}
	return &number{dtype: dtype, isPythons: !p.isElement && python.IsPythons(dtype), cost: p.cost, emit: func(l lane, depth int) {
		switch at := p.reach(l, depth); dtype {
		case ndarray.Float64:
			c.float(x86.LoadDouble, l, at)
		case ndarray.Float32:
			c.float(x86.XorFloat, l, x86.Direct(l.float()))
			c.float(x86.FromSingle, l, at)
		case ndarray.Bool: // any bit of the mask makes 1
			c.integer(x86.LoadNarrow(1, false), l, at)
			c.integer(x86.And, l, x86.Constant(mask))
			c.integer(x86.Add, l, x86.Constant(0xff))
			c.Shift(x86.RightSigned, l.integer(), 8)
		default:
			if c.integer(x86.LoadNarrow(dtype.Size, dtype.Kind == types.KindSigned), l, at); dtype == ndarray.Uint64 {
				c.requireFit(l, dtype)
			}
		}
	}}
}

// length is an array's shape[axis].
func (c *compiler) length(node syntax.Node, axis int64) *number {
	array, header := c.array(node)
	if array == nil || axis < -int64(header.Rank) || axis >= int64(header.Rank) {
		return nil
	}
	offset := header.Shape + 8*uint64((axis+int64(header.Rank))%int64(header.Rank))
	return &number{dtype: ndarray.Int64, isPythons: true, cost: array.cost, emit: func(l lane, depth int) {
		c.integer(x86.Load, l, array.reach(l, depth).Plus(offset))
	}}
}

// size is an array's count of elements.
func (c *compiler) size(node syntax.Node) *number {
	_, header := c.array(node)
	product := c.length(node, 0)
	for axis := 1; axis < header.Rank; axis++ {
		product = c.binary("*", product, c.length(node, int64(axis)))
	}
	return product
}
