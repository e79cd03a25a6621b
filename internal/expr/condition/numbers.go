package condition

import (
	"math"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// cost is what some code overwrites, besides its own lane.
type cost struct {
	// bothLanes code can only be emitted for the first lane.
	bothLanes bool
	words     int // of scratch, from the depth that it is given
}

// number is an expression of known type. Every integer is held as an int64, and every float as a float64.
// A function that gives a *number gives nil for what cannot be compiled, and takes nil for the same.
type number struct {
	dtype     types.DType
	isPythons bool
	cost
	emit func(l lane, depth int)
	// known is set for a constant.
	known types.Value
}

func (n *number) isFloat() bool { return n.dtype.Kind == types.KindFloat }

func (c *compiler) number(node syntax.Node) *number {
	if value, isPythons, ok := c.fold(node); ok {
		return c.literal(value, isPythons)
	}
	if found := c.read(c.locate(node)); found != nil {
		return found
	}
	switch node := node.(type) {
	case syntax.Attribute:
		if node.Name == "size" {
			return c.size(node.Owner)
		}
	case syntax.Subscript:
		shape, isAttribute := node.Owner.(syntax.Attribute)
		if axis, isKnown := knownInteger(c.number(node.Key)); isAttribute && shape.Name == "shape" && isKnown {
			return c.length(shape.Owner, axis)
		}
	case syntax.Unary:
		if node.Operator == "not" {
			return c.truthValue(c.test(node), true)
		}
		return c.unary(node.Operator, c.number(node.Operand))
	case syntax.Binary:
		return c.binary(node.Operator, c.number(node.Left), c.number(node.Right))
	case syntax.Comparison:
		if len(node.Operators) == 1 { // the type of a chain's result depends on where it ends
			return c.comparisonValue(node.Operators[0], c.number(node.Operands[0]), c.number(node.Operands[1]))
		}
	case syntax.Call:
		return c.call(node)
	}
	return nil
}

// isConstant recognises literals and the language's own names, with operators on them.
func (c *compiler) isConstant(node syntax.Node) bool {
	switch node := node.(type) {
	case syntax.Int, syntax.Float, syntax.String:
		return true
	case syntax.Unary:
		return c.isConstant(node.Operand)
	case syntax.Binary:
		return c.isConstant(node.Left) && c.isConstant(node.Right)
	}
	return c.builtin(node) != ""
}

// builtin gives the text of a name such as abs or np.pi, unless a variable hides it.
func (c *compiler) builtin(node syntax.Node) string {
	if attribute, ok := node.(syntax.Attribute); ok && c.builtin(attribute.Owner) == "" {
		return ""
	}
	if _, isHidden := c.Lookup(syntax.Dotted(node)); isHidden {
		return ""
	}
	return syntax.Dotted(node)
}

func (c *compiler) fold(node syntax.Node) (value types.Value, isPythons, ok bool) {
	if !c.isConstant(node) {
		return nil, false, false
	}
	return python.Constant(node)
}

func (c *compiler) literal(value types.Value, isPythons bool) *number {
	n := &number{dtype: ndarray.Int64, isPythons: true, known: value}
	switch value := value.(type) {
	case types.Float:
		n.dtype, n.emit = ndarray.Float64, func(l lane, _ int) { c.float(x86.LoadDouble, l, x86.Constant(math.Float64bits(value.Number))) }
	case interface{ AsInt() types.Int }:
		if _, isInt := value.(types.Int); !isInt {
			n.dtype = ndarray.Bool
		}
		if _, fits := value.AsInt().Int64(); fits {
			n.emit = func(l lane, _ int) { c.integer(x86.Load, l, x86.Constant(value.AsInt().Bits)) }
		}
	}
	if n.emit == nil || !isPythons {
		return nil
	}
	return n
}

func knownInteger(n *number) (int64, bool) {
	if n == nil || n.known == nil || n.dtype != ndarray.Int64 {
		return 0, false
	}
	return n.known.(types.Int).Int64()
}

// then adds to a number's code.
func then(n *number, dtype types.DType, more func(l lane)) *number {
	return &number{dtype: dtype, isPythons: n.isPythons, cost: n.cost, emit: func(l lane, depth int) {
		n.emit(l, depth)
		more(l)
	}}
}

// requireFit gives up on an integer that its type would wrap. A uint64 must also fit in an int64.
func (c *compiler) requireFit(l lane, dtype types.DType) {
	switch bits := 8 * dtype.Size; {
	case dtype == ndarray.Int64:
	case dtype.Kind == types.KindSigned:
		c.requireWithin(l, -1<<(bits-1), 1<<(bits-1)-1)
	default:
		c.integer(x86.Compare, l, x86.Constant(1<<min(bits, 63)-1))
		c.JumpIf(x86.Above, c.trap)
	}
}

func (c *compiler) requireWithin(l lane, lowest, highest int64) {
	c.integer(x86.Compare, l, x86.Constant(uint64(lowest)))
	c.JumpIf(x86.Less, c.trap)
	c.integer(x86.Compare, l, x86.Constant(uint64(highest)))
	c.JumpIf(x86.Greater, c.trap)
}

func (c *compiler) round(l lane, dtype types.DType) {
	if dtype == ndarray.Float32 {
		c.float(x86.ToSingle, l, x86.Direct(l.float()))
		c.float(x86.FromSingle, l, x86.Direct(l.float()))
	}
}

// largestExact is the end of the integers that a float64 holds. Python compares and divides larger ones exactly.
const largestExact = 1 << 53

// convert gives a number the type in which it meets another.
func (c *compiler) convert(n *number, to types.DType) *number {
	known, isKnown := n.known.(types.Real)
	switch {
	case n.dtype == to:
		return n
	case to.Kind != types.KindFloat && !n.isPythons:
		return then(n, to, func(lane) {})
	case to.Kind != types.KindFloat:
		return then(n, to, func(l lane) { c.requireFit(l, to) })
	case isKnown && (n.isFloat() || math.Abs(known.Float64()) < largestExact):
		typ := types.FloatType{Layout: types.Layout{Bytes: to.Size}}
		return then(c.literal(types.NewFloat("", typ.FromBits(typ.Bits(known.Float64()))), true), to, func(lane) {})
	}
	return then(n, to, func(l lane) {
		if !n.isFloat() {
			if n.isPythons {
				c.requireWithin(l, -largestExact, largestExact)
			}
			c.float(x86.XorFloat, l, x86.Direct(l.float())) // or it would wait for the last number there
			c.float(x86.FromInteger, l, x86.Direct(l.integer()))
		}
		c.round(l, to)
	})
}

// meeting is the type that an operator works in.
func meeting(a, b *number) types.DType {
	switch {
	case a.isPythons && !b.isPythons:
		return ndarray.PromoteWeak(b.dtype, a.dtype)
	case b.isPythons && !a.isPythons:
		return ndarray.PromoteWeak(a.dtype, b.dtype)
	}
	return ndarray.Promote(a.dtype, b.dtype)
}

// pair gives code that leaves two numbers, both integers or both floats, in the two lanes.
func (c *compiler) pair(a, b *number) (cost, func(depth int)) {
	if !b.bothLanes {
		return cost{true, max(a.words, b.words)}, func(depth int) {
			a.emit(first, depth)
			b.emit(second, depth)
		}
	}
	return cost{true, max(a.words+1, b.words)}, func(depth int) {
		if b.emit(first, depth); b.isFloat() {
			c.float(x86.StoreDouble, first, c.scratch(depth))
			a.emit(first, depth+1)
			c.float(x86.LoadDouble, second, c.scratch(depth))
		} else {
			c.integer(x86.Store, first, c.scratch(depth))
			a.emit(first, depth+1)
			c.integer(x86.Load, second, c.scratch(depth))
		}
	}
}
