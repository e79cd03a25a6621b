package condition

import (
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

func (c *compiler) unary(operator string, n *number) *number {
	switch {
	case n == nil:
	case n.dtype == ndarray.Bool && operator == "~" && !n.isPythons:
		return then(n, n.dtype, func(l lane) { c.integer(x86.Xor, l, x86.Constant(1)) })
	case n.dtype == ndarray.Bool, n.isFloat() && operator == "~":
	case operator == "+":
		return n
	case n.isFloat():
		return then(n, n.dtype, func(l lane) { c.changeSign(l, operator == "abs") })
	default:
		return then(n, n.dtype, func(l lane) {
			done := c.Label()
			if operator == "abs" {
				c.integer(x86.TestBits, l, x86.Direct(l.integer()))
				c.JumpIf(x86.Negative.Opposite(), done)
			}
			if operator == "~" {
				c.integer(x86.Xor, l, x86.Constant(math.MaxUint64))
			} else {
				c.Negate(l.integer())
				c.JumpIf(x86.Overflow, c.trap)
			}
			c.requireFit(l, n.dtype)
			c.Place(done)
		})
	}
	return nil
}

// changeSign flips a float's sign bit, or clears it.
func (c *compiler) changeSign(l lane, toPlus bool) {
	if c.float(x86.ToBits, l, x86.Direct(l.integer())); toPlus {
		c.integer(x86.And, l, x86.Constant(math.MaxInt64))
	} else {
		c.integer(x86.Xor, l, x86.Constant(1<<63))
	}
	c.float(x86.FromBits, l, x86.Direct(l.integer()))
}

var integerOperators = map[string]x86.Opcode{"+": x86.Add, "-": x86.Subtract, "*": x86.Multiply, "&": x86.And, "|": x86.Or, "^": x86.Xor}

func (c *compiler) binary(operator string, a, b *number) *number {
	if a == nil || b == nil {
		return nil
	}
	if count, isKnown := knownInteger(b); isKnown && a.dtype != ndarray.Bool && (operator == "**" || operator == "<<" || operator == ">>") {
		return c.repeated(operator, a, count)
	}
	dtype, isPythons := meeting(a, b), a.isPythons && b.isPythons
	if operator == "/" && dtype.Kind != types.KindFloat {
		dtype = ndarray.Float64
	}
	var apply func(depth int)
	floatOperator, isForFloats := x86.FloatOperators[operator]
	integerOperator, isSimple := integerOperators[operator]
	switch {
	case dtype == ndarray.Bool && strings.Contains("&|^", operator):
		apply = func(int) { c.integer(integerOperator, first, x86.Direct(second.integer())) }
	case dtype.Kind == types.KindFloat && isForFloats:
		apply = func(int) {
			if operator == "/" && isPythons {
				c.float(x86.CompareDoubles, second, x86.Constant(0))
				c.JumpIf(x86.Equal, c.trap)
			}
			c.float(floatOperator, first, x86.Direct(second.float()))
			c.round(first, dtype)
		}
	case ndarray.IsInteger(dtype) && isSimple:
		apply = func(int) {
			c.integer(integerOperator, first, x86.Direct(second.integer()))
			c.JumpIf(x86.Overflow, c.trap)
			c.requireFit(first, dtype)
		}
	case ndarray.IsInteger(dtype) && (operator == "//" || operator == "%"):
		apply = func(depth int) { c.floorDivide(operator == "%", depth) }
	default:
		return nil
	}
	price, both := c.pair(c.convert(a, dtype), c.convert(b, dtype))
	price.words = max(price.words, 1)
	return &number{dtype: dtype, isPythons: isPythons, cost: price, emit: func(_ lane, depth int) {
		both(depth)
		apply(depth)
	}}
}

// floorDivide takes only a positive divisor, with which nothing can overflow.
func (c *compiler) floorDivide(wantsRemainder bool, depth int) {
	c.CompareWith(x86.Direct(second.integer()), 0)
	c.JumpIf(x86.AtMost, c.trap)
	c.integer(x86.Store, second, c.scratch(depth))
	c.Divide(c.scratch(depth), 8, true)
	if wantsRemainder {
		c.integer(x86.Load, first, x86.Direct(second.integer()))
	}
	if c.Shift(x86.RightSigned, second.integer(), 63); wantsRemainder { // -1 where the quotient was rounded up
		c.integer(x86.And, second, c.scratch(depth))
	}
	c.integer(x86.Add, first, x86.Direct(second.integer()))
}

// repeated is a shift by a constant, or a square.
func (c *compiler) repeated(operator string, n *number, count int64) *number {
	switch isInteger := ndarray.IsInteger(n.dtype); {
	case operator == "**" && count == 2 && (isInteger || !n.isPythons):
		return c.binary("*", n, n)
	case operator == "**" && count == 2: // Python's power raises OverflowError, where its product is infinite
		return then(c.binary("*", n, n), n.dtype, func(l lane) {
			c.float(x86.CompareDoubles, l, x86.Constant(math.Float64bits(math.MaxFloat64)))
			c.JumpIf(x86.Above, c.trap)
		})
	case operator == "**" || !isInteger || count < 0 || count > 62:
		return nil
	case operator == ">>":
		return then(n, n.dtype, func(l lane) { c.Shift(x86.RightSigned, l.integer(), byte(count)) })
	}
	return c.binary("*", n, c.literal(types.NewInt("int64", 1<<count), true))
}

func (c *compiler) call(node syntax.Call) *number {
	name := c.functionName(node)
	if (name == "min" || name == "max") && len(node.Arguments) == 2 && node.Keywords == nil {
		return c.extreme(name == "max", c.number(node.Arguments[0]), c.number(node.Arguments[1]))
	}
	if len(node.Arguments) != 1 || node.Keywords != nil {
		return nil
	}
	if name == "len" {
		return c.length(node.Arguments[0], 0)
	}
	n := c.number(node.Arguments[0])
	if n == nil || name == "abs" {
		return c.unary("abs", n)
	}
	if name == "int" || name == "math.floor" || name == "math.ceil" {
		return c.whole(name, n)
	}
	// NumPy's functions give NumPy's numbers, and the others Python's.
	module, function, _ := strings.Cut(name, ".")
	if n = then(n, n.dtype, func(lane) {}); name == "float" || module == "math" || function != "abs" && function != "sqrt" {
		n = c.convert(n, ndarray.Float64)
	}
	n.isPythons = module != "np"
	infinity := c.literal(types.NewFloat("", math.Inf(1)), true)
	switch name {
	case "float":
		return n
	case "np.abs", "math.fabs":
		return c.unary("abs", n)
	case "np.isnan", "math.isnan":
		return c.comparisonValue("!=", n, n)
	case "np.isinf", "math.isinf":
		return c.comparisonValue("==", c.unary("abs", n), infinity)
	case "np.isfinite", "math.isfinite":
		return c.comparisonValue("<", c.unary("abs", n), infinity)
	case "np.sqrt", "math.sqrt":
		return c.root(n)
	}
	return nil
}

func (c *compiler) root(n *number) *number {
	dtype := ndarray.RealOf(n.dtype)
	if dtype.Size < 4 {
		return nil
	}
	return then(c.convert(n, dtype), dtype, func(l lane) {
		if n.isPythons {
			c.float(x86.CompareDoubles, l, x86.Constant(0))
			c.JumpIf(x86.Below, c.trap)
		}
		c.float(x86.SquareRoot, l, x86.Direct(l.float()))
		c.round(l, dtype)
	})
}
