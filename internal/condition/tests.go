package condition

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// branch emits a jump to one of two labels. It may instead run on into the next, which is about to be placed.
type branch func(isTrue, isFalse, next label, depth int)

// test compiles an expression whose truth alone is wanted. A part that cannot be compiled goes to
// the trap, so the parts before it still filter.
func (c *compiler) test(node syntax.Node) branch {
	switch node := node.(type) {
	case syntax.Logical:
		parts := make([]branch, len(node.Operands))
		for i, operand := range node.Operands {
			parts[i] = c.test(operand)
		}
		return c.join(node.IsOr, parts)
	case syntax.Comparison:
		parts := make([]branch, len(node.Operators))
		for i, operator := range node.Operators {
			parts[i] = c.relation(operator, node.Operands[i], node.Operands[i+1])
		}
		return c.join(false, parts)
	case syntax.Conditional:
		return c.choose(c.test(node.If), c.test(node.Then), c.test(node.Else))
	case syntax.Unary:
		if node.Operator == "not" {
			return negated(c.test(node.Operand))
		}
	}
	test, _ := c.comparison("!=", c.number(node), c.literal(types.NewInt("int64", 0), true))
	return test
}

func (c *compiler) giveUp(_, _, _ label, _ int) { c.jump(c.trap) }

func negated(b branch) branch {
	return func(isTrue, isFalse, next label, depth int) { b(isFalse, isTrue, next, depth) }
}

func (c *compiler) join(isOr bool, parts []branch) branch {
	return func(isTrue, isFalse, next label, depth int) {
		for _, part := range parts[:len(parts)-1] {
			rest := c.label()
			if isOr {
				part(isTrue, rest, rest, depth)
			} else {
				part(rest, isFalse, rest, depth)
			}
			c.place(rest)
		}
		parts[len(parts)-1](isTrue, isFalse, next, depth)
	}
}

func (c *compiler) choose(condition, then, otherwise branch) branch {
	return func(isTrue, isFalse, next label, depth int) {
		yes, no := c.label(), c.label()
		condition(yes, no, yes, depth)
		c.place(yes)
		then(isTrue, isFalse, none, depth)
		c.place(no)
		otherwise(isTrue, isFalse, next, depth)
	}
}

// relation is one link of a chain of comparisons.
func (c *compiler) relation(operator string, left, right syntax.Node) branch {
	if operator != "in" && operator != "not in" {
		test, _ := c.comparison(operator, c.number(left), c.number(right))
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
	parts := make([]branch, len(tuple.Items))
	for i, item := range tuple.Items {
		parts[i] = c.relation("==", left, item)
	}
	if operator == "in" {
		return c.join(true, parts)
	}
	return negated(c.join(true, parts))
}

var integerFlags = map[string]flag{"<": less, "<=": atMost, "==": equal, "!=": notEqual, ">=": atLeast, ">": greater}

// comparison also says whether it could be compiled.
func (c *compiler) comparison(operator string, a, b *number) (branch, bool) {
	holds, isKnown := integerFlags[operator]
	if a == nil || b == nil || !isKnown {
		return c.giveUp, false
	}
	if a.isFloat() || b.isFloat() { // integers compare exactly, whatever their types
		dtype := meeting(a, b)
		a, b = c.convert(a, dtype), c.convert(b, dtype)
	}
	price, both := c.pair(a, b)
	return func(isTrue, isFalse, next label, depth int) {
		if depth+price.words > c.ScratchWords {
			c.jump(c.trap)
			return
		}
		holds := holds
		if both(depth); a.isFloat() {
			holds = c.compareFloats(operator, isTrue, isFalse)
		} else {
			c.integer(compare, first, direct(second.integer()))
		}
		if next == isFalse {
			holds, isTrue, isFalse = holds.opposite(), isFalse, isTrue
		}
		if c.jumpIf(holds.opposite(), isFalse); next != isTrue {
			c.jump(isTrue)
		}
	}, true
}

// compareFloats sees to NaN, which is unequal to everything, and neither above nor below it.
func (c *compiler) compareFloats(operator string, isTrue, isFalse label) flag {
	left, right := first, second
	if operator[0] == '<' {
		left, right = second, first
	}
	c.float(compareDoubles, left, direct(right.float()))
	switch operator {
	case "==":
		c.jumpIf(unordered, isFalse)
		return equal
	case "!=":
		c.jumpIf(unordered, isTrue)
		return notEqual
	case "<", ">":
		return above
	}
	return aboveOrEqual
}

func (c *compiler) comparisonValue(operator string, a, b *number) *number {
	test, ok := c.comparison(operator, a, b)
	if !ok {
		return nil
	}
	return c.truthValue(test, a.isPythons && b.isPythons)
}

// truthValue is a test as 0 or 1. The test sees to its own scratch.
func (c *compiler) truthValue(test branch, isPythons bool) *number {
	return &number{dtype: ndarray.Bool, isPythons: isPythons, cost: cost{bothLanes: true}, emit: func(_ lane, depth int) {
		yes, no, done := c.label(), c.label(), c.label()
		test(yes, no, yes, depth)
		c.place(yes)
		c.integer(load, first, constant(1))
		c.jump(done)
		c.place(no)
		c.integer(load, first, constant(0))
		c.place(done)
	}}
}
