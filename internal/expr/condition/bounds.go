package condition

import (
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// A filter cannot match the adapter's exp or sin to the last digit. So it works out a number on either
// side, and traps when a comparison falls between them. Rounding keeps order, so ordinary arithmetic on
// bounds gives bounds.

// bounds are of the same type. For an exact number they are the same.
// A function that gives a *bounds gives nil for what cannot be compiled, and takes nil for the same.
type bounds struct {
	low, high *number
	// copies counts how often the code is emitted of the part that is emitted most.
	copies int
}

// mostBoundCopies keeps the code small: each product multiplies it.
const mostBoundCopies = 64

func exactly(n *number) *bounds { return between(n, n, 1) }

func between(low, high *number, copies int) *bounds {
	if low == nil || high == nil || copies > mostBoundCopies {
		return nil
	}
	return &bounds{low, high, copies}
}

func (b *bounds) isExact() bool { return b.low == b.high }

func (c *compiler) bounds(node syntax.Node) *bounds {
	if n := c.number(node); n != nil {
		return exactly(n)
	}
	switch node := node.(type) {
	case syntax.Unary:
		if b := c.bounds(node.Operand); b != nil && node.Operator == "-" {
			return between(c.unary("-", b.high), c.unary("-", b.low), b.copies)
		}
	case syntax.Binary:
		return c.boundsOfOperator(node.Operator, c.bounds(node.Left), c.bounds(node.Right))
	case syntax.Call:
		if len(node.Arguments) == 1 && node.Keywords == nil {
			return c.boundsOfCall(c.functionName(node), node.Arguments[0])
		}
	}
	return nil
}

func (c *compiler) boundsOfOperator(operator string, a, b *bounds) *bounds {
	if a == nil || b == nil || a.isExact() && b.isExact() {
		return nil
	}
	copies := max(a.copies, b.copies)
	switch exponent, _ := knownInteger(b.low); {
	case operator == "+":
		return between(c.binary("+", a.low, b.low), c.binary("+", a.high, b.high), copies)
	case operator == "-":
		return between(c.binary("-", a.low, b.high), c.binary("-", a.high, b.low), copies)
	case operator == "**" && exponent == 2:
		if size := c.boundsOfSize(a); size != nil {
			return between(c.binary("**", size.low, b.low), c.binary("**", size.high, b.low), 2*size.copies)
		}
	case operator == "*" || operator == "/" && b.isExact():
		corners := []*number{c.binary(operator, a.low, b.low), c.binary(operator, a.high, b.high)}
		if !a.isExact() && !b.isExact() {
			corners = append(corners, c.binary(operator, a.low, b.high), c.binary(operator, a.high, b.low))
		}
		return between(c.extreme(false, corners...), c.extreme(true, corners...), len(corners)*copies)
	}
	return nil
}

// boundsOfSize is abs.
func (c *compiler) boundsOfSize(b *bounds) *bounds {
	zero := then(c.convert(c.constant(0), b.low.dtype), b.low.dtype, func(lane) {})
	zero.isPythons = b.low.isPythons
	return between(c.extreme(true, b.low, c.unary("-", b.high), zero), c.extreme(true, c.unary("-", b.low), b.high), 2*b.copies)
}

func (c *compiler) constant(x float64) *number { return c.literal(types.NewFloat("", x), true) }

// elementary is a function that the processor has.
type elementary struct {
	code x86.X87
	// Outside these arguments the filter traps: Python raises there, or the code is not accurate.
	lowest, highest float64
	isIncreasing    bool
	// slack is the error to allow for, besides one in proportion to the result.
	slack float64
}

// margin is thousands of times the error of either side.
const margin = 0x1p-40

var elementaries = map[string]elementary{
	"exp":   {x86.Exponential, -math.MaxFloat64, 709, true, 1e-300},
	"log":   {x86.Logarithm, math.SmallestNonzeroFloat64, math.MaxFloat64, true, 0},
	"log10": {x86.Logarithm10, math.SmallestNonzeroFloat64, math.MaxFloat64, true, 0},
	"sin":   {x86.Sine, -1e7, 1e7, false, margin},
	"cos":   {x86.Cosine, -1e7, 1e7, false, margin},
}

func (c *compiler) boundsOfCall(name string, argument syntax.Node) *bounds {
	b := c.bounds(argument)
	module, function, _ := strings.Cut(name, ".")
	f, isElementary := elementaries[function]
	switch {
	case b == nil && (name == "abs" || name == "np.abs"):
		return c.magnitude(c.locate(argument), name == "abs")
	case b == nil:
		return nil
	case name == "abs" && !b.isExact():
		return c.boundsOfSize(b)
	case module != "math" && module != "np", b.low.dtype.Size < 4 && module == "np":
		return nil
	case name == "np.abs" || name == "math.fabs":
		return c.boundsOfSize(&bounds{c.realFor(module, b.low), c.realFor(module, b.high), b.copies})
	case function == "sqrt":
		return between(c.root(c.realFor(module, b.low)), c.root(c.realFor(module, b.high)), b.copies)
	case isElementary && (f.isIncreasing || b.isExact()):
		low, high := c.estimate(f, c.realFor(module, b.low)), c.estimate(f, c.realFor(module, b.high))
		return between(c.widen(low, -1, f.slack), c.widen(high, 1, f.slack), b.copies)
	}
	return nil
}

// realFor gives a number the type in which a module's functions take it.
func (c *compiler) realFor(module string, n *number) *number {
	dtype := ndarray.Float64
	if module == "np" {
		dtype = ndarray.RealOf(n.dtype)
	}
	converted := then(c.convert(n, dtype), dtype, func(lane) {})
	converted.isPythons = module != "np"
	return converted
}

// estimate is not yet rounded to its type.
func (c *compiler) estimate(f elementary, n *number) *number {
	result := &number{dtype: n.dtype, isPythons: n.isPythons, cost: cost{n.bothLanes, max(n.words, 1)}}
	result.emit = func(l lane, depth int) {
		n.emit(l, depth)
		c.float(x86.CompareDoubles, l, x86.Constant(math.Float64bits(f.lowest)))
		c.JumpIf(x86.Below, c.trap) // as for a NaN
		c.float(x86.CompareDoubles, l, x86.Constant(math.Float64bits(f.highest)))
		c.JumpIf(x86.Above, c.trap)
		c.float(x86.StoreDouble, l, c.scratch(depth))
		c.Apply(f.code, c.scratch(depth))
		c.float(x86.LoadDouble, l, c.scratch(depth))
	}
	return result
}

// widen moves an estimate past any error, downwards with a direction of -1 or upwards with 1.
func (c *compiler) widen(n *number, direction, slack float64) *number {
	add, multiply := x86.FloatOperators["+"], x86.FloatOperators["*"]
	return &number{dtype: n.dtype, isPythons: n.isPythons, cost: cost{true, n.words}, emit: func(_ lane, depth int) {
		n.emit(first, depth)
		c.float(x86.CopyFloat, second, x86.Direct(first.float()))
		c.changeSign(second, true)
		c.float(multiply, second, x86.Constant(math.Float64bits(direction*margin)))
		c.float(add, second, x86.Constant(math.Float64bits(direction*slack)))
		c.float(add, first, x86.Direct(second.float()))
		c.round(first, n.dtype)
	}}
}

// magnitude is the abs of a complex number. Where the squares overflow, the lower bound is a NaN.
func (c *compiler) magnitude(whole *place, isBuiltin bool) *bounds {
	const underflow = 1e-150
	re, im := c.read(part(whole, "real")), c.read(part(whole, "imag"))
	if re == nil {
		return nil
	}
	square := func(n *number) *number {
		return c.binary("**", c.realFor("math", n), c.literal(types.NewInt("int64", 2), true))
	}
	size := then(c.root(c.binary("+", square(re), square(im))), re.dtype, func(lane) {})
	size.isPythons = isBuiltin && re.isPythons
	return between(c.widen(size, -1, underflow), c.widen(size, 1, underflow), 2)
}

// boundedComparison decides only where every pair of numbers within the bounds would agree.
func (c *compiler) boundedComparison(operator string, a, b *bounds) x86.Branch {
	if a == nil || b == nil {
		return c.giveUp
	}
	test := func(operator string, left, right *number) x86.Branch {
		branch, _ := c.comparison(operator, left, right)
		return branch
	}
	var holds, fails x86.Branch
	switch operator {
	case "<":
		holds, fails = test("<", a.high, b.low), test(">=", a.low, b.high)
	case "<=":
		holds, fails = test("<=", a.high, b.low), test(">", a.low, b.high)
	case ">":
		return c.boundedComparison("<", b, a)
	case ">=":
		return c.boundedComparison("<=", b, a)
	case "==", "!=":
		differ := c.Join(true, []x86.Branch{test("<", a.high, b.low), test(">", a.low, b.high), c.giveUp})
		if operator == "==" {
			differ = x86.Negated(differ)
		}
		return c.ifOrdered(a, b, differ)
	default:
		return c.giveUp
	}
	return c.ifOrdered(a, b, c.Join(true, []x86.Branch{holds, c.Join(false, []x86.Branch{x86.Negated(fails), c.giveUp})}))
}

// ifOrdered first runs both bounds of each inexact side, since either may be the one to trap, or to be a NaN.
func (c *compiler) ifOrdered(a, b *bounds, test x86.Branch) x86.Branch {
	for _, side := range []*bounds{a, b} {
		if !side.isExact() {
			ordered, _ := c.comparison("<=", side.low, side.high)
			test = c.choose(ordered, test, c.giveUp)
		}
	}
	return test
}
