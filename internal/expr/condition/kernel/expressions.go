package kernel

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	ctypes "github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// operand is a scalar, or the lanes of a vector. It is nil for what cannot be compiled.
//
// Lanes are computed one by one, and any() may stop before the last. So whatever sends one lane to the
// trap must send all: that is why vectors are not divided, nor made of parts that are not constant.
type operand []*value

// sample is some number of the operand's type. The evaluator's own rules, applied to samples, give every type here.
func (o operand) sample() vectors.Number {
	return vectors.Number{Scalar: o[0].Scalar, Lanes: make([]uint64, len(o))}
}

// lane repeats a scalar.
func (o operand) lane(i int) *value { return o[i%len(o)] }

func (o operand) isNumber() bool { return o != nil && o[0].pointer == nil }

// eachLane gives nil if any lane does.
func eachLane(lanes int, lane func(i int) *value) operand {
	result := make(operand, lanes)
	for i := range result {
		if result[i] = lane(i); result[i] == nil {
			return nil
		}
	}
	return result
}

// condition compiles a whole condition. A part that cannot be compiled goes to the trap, so those before it still filter.
func (c *compiler) condition(node clc.Node) x86.Branch {
	switch node := node.(type) {
	case clc.Binary:
		if node.Operator == "&&" || node.Operator == "||" {
			return c.Join(node.Operator == "||", []x86.Branch{c.condition(node.Left), c.condition(node.Right)})
		}
	case clc.Unary:
		if node.Operator == "!" {
			return x86.Negated(c.condition(node.Operand))
		}
	}
	if part := c.scalar(node); part != nil {
		return c.truth(part)
	}
	return func(_, _, _ x86.Label, _ int) { c.Jump(c.trap) }
}

func (c *compiler) scalar(node clc.Node) *value {
	if o := c.operand(node); len(o) == 1 {
		return o[0]
	}
	return nil
}

func (c *compiler) operand(node clc.Node) operand {
	if folded, ok := clc.Constant(node); ok {
		number, err := vectors.NumberOf(folded)
		if err != nil {
			return nil
		}
		return eachLane(len(number.Lanes), func(i int) *value { return c.constant(number.Lane(i)) })
	}
	switch node := node.(type) {
	case clc.Name, clc.Index:
		return c.read(c.place(node))
	case clc.Member:
		return c.memberValue(node)
	case clc.Unary:
		return c.unary(node)
	case clc.Binary:
		return c.binary(node)
	case clc.Conditional:
		return c.conditional(node)
	case clc.Cast:
		return c.cast(node)
	case clc.VectorLiteral:
		if len(node.Parts) == 1 {
			return c.cast(clc.Cast{To: node.Type, Operand: node.Parts[0]})
		}
	case clc.Measure:
		if found := c.place(node.Operand); found != nil && node.Operator == "sizeof" {
			return operand{c.constant(vectors.Integer(vectors.ULong, found.typ.Size()))}
		}
	case clc.Call:
		return c.call(node)
	}
	return nil
}

func (c *compiler) unary(node clc.Unary) operand {
	if node.Operator == "*" {
		return c.read(c.place(node))
	}
	x := c.operand(node.Operand)
	switch {
	case x == nil || node.Operator == "&":
		return nil
	case node.Operator == "!":
		return c.truths(x, func(i int) x86.Branch { return x86.Negated(c.truth(x[i])) })
	}
	result, err := vectors.Unary(node.Operator, x.sample())
	if err != nil || !x.isNumber() {
		return nil
	}
	return eachLane(len(x), func(i int) *value { return c.signed(node.Operator, c.convert(x[i], result.Scalar)) })
}

// truths is a test's result: an int 1 for a scalar, and for a vector -1 in lanes of the same size.
func (c *compiler) truths(tested operand, test func(i int) x86.Branch) operand {
	if len(tested) == 1 {
		return operand{c.outcome(test(0), vectors.Integer(vectors.Int, 1))}
	}
	mask := vectors.Integer(vectors.Scalar{Class: vectors.Signed, Size: tested[0].Size}, 1<<64-1)
	return eachLane(len(tested), func(i int) *value { return c.outcome(test(i), mask) })
}

func (c *compiler) binary(node clc.Binary) operand {
	operator := node.Operator
	a := c.operand(node.Left)
	if a == nil {
		return nil
	}
	b := c.operand(node.Right)
	isVector := len(a) > 1 || len(b) > 1
	switch {
	case b == nil:
		return nil
	case operator == "&&" || operator == "||":
		if isVector {
			return nil
		}
		return c.truths(a, func(int) x86.Branch { return c.Join(operator == "||", []x86.Branch{c.truth(a[0]), c.truth(b[0])}) })
	case (!a.isNumber() || !b.isNumber()) && !vectors.IsComparison(operator):
		if isVector {
			return nil
		}
		return eachLane(1, func(int) *value { return c.offsetPointer(operator, a[0], b[0]) })
	case operator == "<<" || operator == ">>":
		result, err := vectors.Binary(operator, a.sample(), b.sample())
		if err != nil {
			return nil
		}
		return eachLane(len(a), func(i int) *value { return c.shift(operator, c.convert(a[i], result.Scalar), b.lane(i)) })
	}
	a, b = c.balance(a, b)
	switch {
	case a == nil || b == nil:
		return nil
	case vectors.IsComparison(operator):
		return c.truths(a, func(i int) x86.Branch { return c.compare(operator, a[i], b[i]) })
	case isVector && !a[0].isFloat() && (operator == "/" || operator == "%"):
		return nil
	}
	return eachLane(len(a), func(i int) *value { return c.arithmetic(operator, a[i], b[i]) })
}

// balance makes the usual arithmetic conversions.
func (c *compiler) balance(a, b operand) (operand, operand) {
	model, _, err := vectors.Balance(a.sample(), b.sample())
	if err != nil {
		return nil, nil
	}
	return c.convertLike(a, model), c.convertLike(b, model)
}

func (c *compiler) convertLike(o operand, model vectors.Number) operand {
	return eachLane(len(model.Lanes), func(i int) *value { return c.convert(o.lane(i), model.Scalar) })
}

func (c *compiler) conditional(node clc.Conditional) operand {
	test, yes, no := c.scalar(node.If), c.operand(node.Then), c.operand(node.Else)
	if test == nil || !yes.isNumber() || !no.isNumber() {
		return nil
	}
	yes, no = c.balance(yes, no)
	if yes == nil || no == nil {
		return nil
	}
	return eachLane(len(yes), func(i int) *value { return c.choose(c.truth(test), yes[i], no[i]) })
}

func (c *compiler) cast(node clc.Cast) operand {
	x := c.scalar(node.Operand)
	if x == nil {
		return nil
	}
	if to, isPointer := node.To.(ctypes.Pointer); isPointer && x.pointer != nil {
		cast := *x
		cast.pointer = &to
		return operand{&cast}
	}
	scalar, lanes, ok := clc.Arithmetic(node.To)
	if !ok || x.IsBool && lanes > 1 { // true would set every bit
		return nil
	}
	if converted := c.convert(x, scalar); converted != nil {
		return slices.Repeat(operand{converted}, lanes)
	}
	return nil
}
