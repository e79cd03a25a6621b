package kernel

import (
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/vectors"
)

// truth tests that a value is not zero.
func (c *compiler) truth(v *value) x86.Branch {
	switch {
	case v.test != nil:
		return c.bounded(v.test)
	case v.isConstant:
		holds := vectors.Integer(v.Scalar, v.bits).IsTrue(0)
		return func(isTrue, isFalse, _ x86.Label, _ int) {
			if holds {
				c.Jump(isTrue)
			} else {
				c.Jump(isFalse)
			}
		}
	}
	return c.compare("!=", v, c.constant(vectors.Integer(v.Scalar, 0)))
}

// bounded stops at too much code, as compute does.
func (c *compiler) bounded(test x86.Branch) x86.Branch {
	return func(isTrue, isFalse, next x86.Label, depth int) {
		if c.Len() <= mostCode {
			test(isTrue, isFalse, next, depth)
		}
	}
}

func flagFor(operator string, integer *value) x86.Flag {
	if integer.isSigned() {
		return x86.SignedFlags[operator]
	}
	return x86.UnsignedFlags[operator]
}

// compare takes values of one type.
func (c *compiler) compare(operator string, a, b *value) x86.Branch {
	return func(isTrue, isFalse, next x86.Label, depth int) {
		c.both(a, b, depth)
		if a.isFloat() {
			c.Decide(c.CompareFloats(operator, a.Size, first, second, isTrue, isFalse), isTrue, isFalse, next)
			return
		}
		c.Integer(x86.Compare, first, x86.Direct(second))
		c.Decide(flagFor(operator, a), isTrue, isFalse, next)
	}
}

func (c *compiler) isNaN(x *value) x86.Branch {
	return func(isTrue, isFalse, next x86.Label, depth int) {
		c.compute(x, first, depth)
		c.Float(x86.CompareDoubles.Sized(x.Size), first, x86.Direct(first))
		c.Decide(x86.Unordered, isTrue, isFalse, next)
	}
}

// hasSignBit goes to the trap for a NaN, whose sign depends on how it was computed.
func (c *compiler) hasSignBit(x *value) x86.Branch {
	if x.test != nil && int64(x.bits) < 0 {
		return c.truth(x)
	}
	return func(isTrue, isFalse, next x86.Label, depth int) {
		c.compute(x, first, depth)
		if x.isFloat() {
			c.Float(x86.CompareDoubles.Sized(x.Size), first, x86.Direct(first))
			c.JumpIf(x86.Unordered, c.trap)
			c.Float(x86.ToBits, first, x86.Direct(first))
		}
		c.Integer(x86.TestBits, first, x86.Constant(signBit(x.Scalar)))
		c.Decide(x86.NotEqual, isTrue, isFalse, next)
	}
}

// outcome is a number if a test holds, and otherwise zero.
func (c *compiler) outcome(test x86.Branch, yes vectors.Number) *value {
	v := c.choose(test, c.constant(yes), c.constant(vectors.Integer(yes.Scalar, 0)))
	v.test, v.bits = test, yes.Lanes[0]
	return v
}

// choose takes values of one type.
func (c *compiler) choose(test x86.Branch, yes, no *value) *value {
	return &value{Scalar: yes.Scalar, emit: func(_ x86.Register, depth int) {
		isTrue, isFalse, done := c.Label(), c.Label(), c.Label()
		test(isTrue, isFalse, isTrue, depth)
		c.Place(isTrue)
		c.compute(yes, first, depth)
		c.Jump(done)
		c.Place(isFalse)
		c.compute(no, first, depth)
		c.Place(done)
	}}
}
