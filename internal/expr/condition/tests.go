package condition

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// test compiles an expression whose truth alone is wanted. A part that cannot be compiled goes to
// the trap, so the parts before it still filter.
func (c *compiler) test(node syntax.Node) x86.Branch {
	switch node := node.(type) {
	case syntax.Logical:
		parts := make([]x86.Branch, len(node.Operands))
		for i, operand := range node.Operands {
			parts[i] = c.test(operand)
		}
		return c.Join(node.IsOr, parts)
	case syntax.Comparison:
		parts := make([]x86.Branch, len(node.Operators))
		for i, operator := range node.Operators {
			parts[i] = c.relation(operator, node.Operands[i], node.Operands[i+1])
		}
		return c.Join(false, parts)
	case syntax.Conditional:
		return c.choose(c.test(node.If), c.test(node.Then), c.test(node.Else))
	case syntax.Unary:
		if node.Operator == "not" {
			return x86.Negated(c.test(node.Operand))
		}
	}
	test, _ := c.comparison("!=", c.number(node), c.literal(types.NewInt("int64", 0), true))
	return test
}

func (c *compiler) giveUp(_, _, _ x86.Label, _ int) { c.Jump(c.trap) }

func (c *compiler) choose(condition, then, otherwise x86.Branch) x86.Branch {
	return func(isTrue, isFalse, next x86.Label, depth int) {
		yes, no := c.Label(), c.Label()
		condition(yes, no, yes, depth)
		c.Place(yes)
		then(isTrue, isFalse, x86.None, depth)
		c.Place(no)
		otherwise(isTrue, isFalse, next, depth)
	}
}

// relation is one link of a chain of comparisons.
func (c *compiler) relation(operator string, left, right syntax.Node) x86.Branch {
	if operator != "in" && operator != "not in" {
		test, isExact := c.comparison(operator, c.number(left), c.number(right))
		if !isExact {
			return c.boundedComparison(operator, c.bounds(left), c.bounds(right))
		}
		return test
	}
	tuple, _ := right.(syntax.Tuple)
	if list, ok := right.(syntax.List); ok {
		tuple.Items = list.Items
	}
	// Python evaluates every item before it compares any, so none may be able to fail.
	if len(tuple.Items) == 0 || slices.ContainsFunc(tuple.Items, func(item syntax.Node) bool { _, _, ok := c.fold(item); return !ok }) {
		return c.giveUp
	}
	parts := make([]x86.Branch, len(tuple.Items))
	for i, item := range tuple.Items {
		parts[i] = c.relation("==", left, item)
	}
	if operator == "in" {
		return c.Join(true, parts)
	}
	return x86.Negated(c.Join(true, parts))
}

// comparison also says whether it could be compiled.
func (c *compiler) comparison(operator string, a, b *number) (x86.Branch, bool) {
	holds, isKnown := x86.SignedFlags[operator]
	if a == nil || b == nil || !isKnown {
		return c.giveUp, false
	}
	if a.isFloat() || b.isFloat() { // integers compare exactly, whatever their types
		dtype := meeting(a, b)
		a, b = c.convert(a, dtype), c.convert(b, dtype)
	}
	price, both := c.pair(a, b)
	return func(isTrue, isFalse, next x86.Label, depth int) {
		if depth+price.words > c.ScratchWords {
			c.Jump(c.trap)
			return
		}
		holds := holds
		if both(depth); a.isFloat() {
			holds = c.CompareFloats(operator, 8, first.float(), second.float(), isTrue, isFalse)
		} else {
			c.integer(x86.Compare, first, x86.Direct(second.integer()))
		}
		c.Decide(holds, isTrue, isFalse, next)
	}, true
}

func (c *compiler) comparisonValue(operator string, a, b *number) *number {
	test, ok := c.comparison(operator, a, b)
	if !ok {
		return nil
	}
	return c.truthValue(test, a.isPythons && b.isPythons)
}

// truthValue is a test as 0 or 1. The test sees to its own scratch.
func (c *compiler) truthValue(test x86.Branch, isPythons bool) *number {
	return &number{dtype: ndarray.Bool, isPythons: isPythons, cost: cost{bothLanes: true}, emit: func(_ lane, depth int) {
		yes, no, done := c.Label(), c.Label(), c.Label()
		test(yes, no, yes, depth)
		c.Place(yes)
		c.integer(x86.Load, first, x86.Constant(1))
		c.Jump(done)
		c.Place(no)
		c.integer(x86.Load, first, x86.Constant(0))
		c.Place(done)
	}}
}
