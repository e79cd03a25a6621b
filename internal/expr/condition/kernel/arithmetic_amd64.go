package kernel

import (
	"math"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/vectors"
)

var integerOperators = map[string]x86.Opcode{"+": x86.Add, "-": x86.Subtract, "*": x86.Multiply, "&": x86.And, "|": x86.Or, "^": x86.Xor}

// arithmetic takes values of one type. Integers wrap, as they do in the evaluator.
func (c *compiler) arithmetic(operator string, a, b *value) *value {
	if a.isFloat() {
		opcode, ok := x86.FloatOperators[operator]
		if !ok {
			return nil
		}
		return c.combine(a, b, func() { c.Float(opcode.Sized(a.Size), first, x86.Direct(second)) })
	}
	if operator == "/" || operator == "%" {
		return c.divide(operator == "%", a, b)
	}
	return c.combine(a, b, func() {
		c.Integer(integerOperators[operator], first, x86.Direct(second))
		c.wrap(a.Scalar, first)
	})
}

// divide goes to the trap for the divisors that can fault: 0 and -1.
func (c *compiler) divide(wantsRemainder bool, a, b *value) *value {
	return c.combine(a, b, func() {
		if !b.isConstant || int64(b.bits) <= 0 {
			c.Integer(x86.AddressOf, spare, x86.Memory(second, 1))
			c.CompareWith(x86.Direct(spare), 1)
			c.JumpIf(x86.BelowOrEqual, c.trap)
		}
		c.Divide(x86.Direct(second), a.Size, a.isSigned())
		result := first
		if wantsRemainder {
			result = x86.RDX
		}
		c.load(a.Scalar, first, x86.Direct(result))
	})
}

// shift takes the count modulo the width.
func (c *compiler) shift(operator string, a, count *value) *value {
	kind := x86.RightUnsigned
	if operator == "<<" {
		kind = x86.Left
	} else if a.isSigned() {
		kind = x86.RightSigned
	}
	return c.combine(a, count, func() {
		c.Integer(x86.And, second, x86.Constant(8*a.Size-1))
		c.ShiftByCL(kind, first)
		c.wrap(a.Scalar, first)
	})
}

// signed applies + - or ~.
func (c *compiler) signed(operator string, x *value) *value {
	switch {
	case operator == "+":
		return x
	case x.isFloat():
		return c.masked(x86.XorFloat, x, signBit(x.Scalar))
	}
	return c.then(x, x.Scalar, func(slot x86.Register) {
		if operator == "~" {
			c.Integer(x86.Xor, slot, x86.Constant(math.MaxUint64))
		} else {
			c.Negate(slot)
		}
		c.wrap(x.Scalar, slot)
	})
}

func signBit(s vectors.Scalar) uint64 { return 1 << (8*s.Size - 1) }

// masked changes a float's bits.
func (c *compiler) masked(opcode x86.FloatOpcode, x *value, mask uint64) *value {
	return c.then(x, x.Scalar, func(slot x86.Register) {
		c.Float(x86.LoadDouble, spare, x86.Constant(mask))
		c.Float(opcode, slot, x86.Direct(spare))
	})
}

// absolute is fabs, or abs, whose result is unsigned.
func (c *compiler) absolute(x *value) *value {
	switch x.Class {
	case vectors.Floating:
		return c.masked(x86.AndFloat, x, signBit(x.Scalar)-1)
	case vectors.Unsigned:
		return x
	}
	return c.then(x, vectors.Scalar{Class: vectors.Unsigned, Size: x.Size}, func(slot x86.Register) {
		c.Integer(x86.Load, spare, x86.Direct(slot))
		c.Negate(slot)
		c.Integer(x86.LoadIf(x86.Negative), slot, x86.Direct(spare))
	})
}

func (c *compiler) squareRoot(x *value) *value {
	return c.then(x, x.Scalar, func(slot x86.Register) { c.Float(x86.SquareRoot.Sized(x.Size), slot, x86.Direct(slot)) })
}

// extreme keeps the first of two equals, and passes over a NaN.
func (c *compiler) extreme(isGreatest bool, a, b *value) *value {
	opcode, beaten := x86.Minimum, ">"
	if isGreatest {
		opcode, beaten = x86.Maximum, "<"
	}
	return c.combine(a, b, func() {
		if !a.isFloat() {
			c.Integer(x86.Compare, first, x86.Direct(second))
			c.Integer(x86.LoadIf(flagFor(beaten, a)), first, x86.Direct(second))
			return
		}
		done := c.Label()
		c.Float(x86.CompareDoubles.Sized(a.Size), first, x86.Direct(first))
		c.JumpIf(x86.Unordered, done)
		c.Float(opcode.Sized(a.Size), second, x86.Direct(first)) // this gives its last operand for a NaN or a tie
		c.Place(done)
		c.Float(x86.CopyFloat, first, x86.Direct(second))
	})
}
