package condition

import (
	"math"
	"slices"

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
	reach func(l lane, depth int) operand
}

func (c *compiler) scratch(depth int) operand {
	return c.Record.operand().plus(c.Scratch + 8*uint64(depth))
}

// requireState gives the record that a variable is in.
func (c *compiler) requireState(v Variable, version Version, l lane, otherwise label) operand {
	record := c.Record.operand()
	if v.Pointer != 0 {
		record = c.follow(record.plus(v.Pointer), l)
	}
	matched := c.label()
	for i, state := range version.States {
		if c.compareWith(record.plus(v.State), state); i < len(version.States)-1 {
			c.jumpIf(equal, matched)
		} else {
			c.jumpIf(notEqual, otherwise)
		}
	}
	c.place(matched)
	return record
}

// follow gives up on a pointer into the first pages, such as a field that is not yet set.
func (c *compiler) follow(pointer operand, l lane) operand {
	const lowest = 1 << 16
	c.integer(load, l, pointer)
	c.compareWith(direct(l.integer()), lowest)
	c.jumpIf(less, c.trap)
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
	return &place{typ: version.Type, reach: func(l lane, _ int) operand { return c.requireState(v, version, l, c.trap).plus(version.Offset) }}
}

// locate gives nil for what is not a place, or cannot be compiled.
func (c *compiler) locate(node syntax.Node) *place {
	if v, ok := c.Lookup(syntax.Dotted(node)); ok {
		return c.variable(syntax.Dotted(node), v)
	}
	switch node := node.(type) {
	case syntax.Attribute:
		return c.member(c.locate(node.Owner), func(t types.Type) (numba.Route, bool) { return numba.AttributeRoute(t, node.Name) })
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
	return &place{route.Type, route.InRecord || owner.isElement, owner.cost, func(l lane, depth int) operand {
		at := owner.reach(l, depth)
		for _, offset := range route.Pointers {
			at = c.follow(at.plus(offset), l)
		}
		return at.plus(route.Offset)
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
	return &place{cost: found.cost, reach: func(l lane, depth int) operand {
		at := found.reach(l, depth)
		c.compareWith(at.plus(header.ItemSize), int32(header.Element.Size()))
		c.jumpIf(notEqual, c.trap)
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
	found.reach = func(_ lane, depth int) operand {
		at := array.reach(second, depth)
		isFixed := at.register == c.Record.operand().register
		if !isFixed {
			c.integer(addressOf, second, at)
			c.integer(store, second, c.scratch(depth))
			at = pointedTo(second)
		}
		c.follow(at.plus(header.Data), first)
		for axis, index := range indexes {
			c.integer(store, first, c.scratch(depth+1))
			if index.emit(first, depth+2); !isFixed {
				c.integer(load, second, c.scratch(depth))
			}
			c.wrapIndex(at.plus(header.Shape + 8*uint64(axis)))
			c.integer(multiply, first, at.plus(header.Strides+8*uint64(axis)))
			c.integer(add, first, c.scratch(depth+1))
		}
		return pointedTo(first)
	}
	return found
}

// wrapIndex counts a negative index in the first lane from the end, and checks its range.
func (c *compiler) wrapIndex(length operand) {
	inRange := c.label()
	c.integer(compare, first, length)
	c.jumpIf(below, inRange)
	c.integer(add, first, length)
	c.jumpIf(below.opposite(), c.trap) // only an index from -length to -1 carries
	c.place(inRange)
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
			c.float(loadDouble, l, at)
		case ndarray.Float32:
			c.float(clearFloat, l, direct(l.float()))
			c.float(fromSingle, l, at)
		case ndarray.Bool: // any bit of the mask makes 1
			c.integer(loadNarrow(1, false), l, at)
			c.integer(and, l, constant(mask))
			c.integer(add, l, constant(0xff))
			c.shiftRight(l, 8)
		default:
			if c.integer(loadNarrow(dtype.Size, dtype.Kind == types.KindSigned), l, at); dtype == ndarray.Uint64 {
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
		c.integer(load, l, array.reach(l, depth).plus(offset))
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
