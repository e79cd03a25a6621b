package kernel

import (
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	ctypes "github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// A number is made in one of two slots: an integer in rax or rcx, a float in xmm0 or xmm1. An integer
// always fills its register, extended as its type says. rdx, r11 and xmm2 are for brief use.
const (
	first  = x86.RAX
	second = x86.RCX
	spare  = x86.RDX
	record = x86.RDI
	header = x86.RSI
	extent = x86.R11
)

// redZoneWords is how many numbers can wait below the stack pointer.
const redZoneWords = 16

// enter moves the local ids out of the way.
func (c *compiler) enter() {
	c.Integer(x86.Load, x86.R9, x86.Direct(x86.RDX))
	c.Integer(x86.Load, x86.R10, x86.Direct(x86.RCX))
}

func localID(axis int) x86.Operand { return x86.Direct([]x86.Register{x86.R9, x86.R10, x86.R8}[axis]) }

func headerWord(index int) x86.Operand { return x86.Memory(header, int32(8*index)) }

// value is a scalar that code can compute.
type value struct {
	vectors.Scalar
	// emit makes it in a slot. Unless isLeaf is set, that must be the first, and the second is overwritten.
	emit   func(slot x86.Register, depth int)
	isLeaf bool
	// pointer is set for an address, which is otherwise a ulong.
	pointer *ctypes.Pointer
	// test is set for a test's result, which is bits if it holds and otherwise zero.
	test       x86.Branch
	isConstant bool
	bits       uint64
}

func (v *value) isFloat() bool  { return v.Class == vectors.Floating }
func (v *value) isSigned() bool { return v.Class == vectors.Signed }

// isCompiled leaves out half, which the processor cannot compute with.
func isCompiled(s vectors.Scalar) bool { return s.Class != vectors.Floating || s.Size >= 4 }

// compute stops at too much code. Vectors of vectors' tests could multiply it without end.
func (c *compiler) compute(v *value, slot x86.Register, depth int) {
	if c.Len() <= mostCode {
		v.emit(slot, depth)
	}
}

func (c *compiler) load(s vectors.Scalar, slot x86.Register, from x86.Operand) {
	if s.Class == vectors.Floating {
		c.Float(x86.LoadDouble.Sized(s.Size), slot, from)
	} else {
		c.Integer(x86.LoadNarrow(s.Size, s.Class == vectors.Signed), slot, from)
	}
}

// wrap keeps the bits that an integer type has.
func (c *compiler) wrap(s vectors.Scalar, slot x86.Register) {
	if s.Size < 8 {
		c.load(s, slot, x86.Direct(slot))
	}
}

func (c *compiler) constant(n vectors.Number) *value {
	if !isCompiled(n.Scalar) {
		return nil
	}
	return &value{Scalar: n.Scalar, isLeaf: true, isConstant: true, bits: n.Lanes[0], emit: func(slot x86.Register, _ int) {
		c.load(n.Scalar, slot, x86.Constant(n.Lanes[0]))
	}}
}

// word is a size_t.
func (c *compiler) word(from x86.Operand) *value {
	return &value{Scalar: vectors.ULong, isLeaf: true, emit: func(slot x86.Register, _ int) { c.Integer(x86.Load, slot, from) }}
}

func (c *compiler) globalID(axis int) *value {
	return c.then(c.word(localID(axis)), vectors.ULong, func(slot x86.Register) {
		c.Integer(x86.Add, slot, headerWord(FirstGlobalIDWord+axis))
	})
}

// then is a value that is made from another, in its slot.
func (c *compiler) then(v *value, result vectors.Scalar, finish func(slot x86.Register)) *value {
	return &value{Scalar: result, isLeaf: v.isLeaf, emit: func(slot x86.Register, depth int) {
		c.compute(v, slot, depth)
		finish(slot)
	}}
}

// both makes two values, in the first slot and the second.
func (c *compiler) both(a, b *value, depth int) {
	if b.isLeaf {
		c.compute(a, first, depth)
		c.compute(b, second, depth)
		return
	}
	c.compute(b, first, depth)
	switch waiting := x86.Memory(x86.RSP, int32(-8*(depth+1))); {
	case a.isLeaf && b.isFloat():
		c.Float(x86.CopyFloat, second, x86.Direct(first))
		c.compute(a, first, depth)
	case a.isLeaf:
		c.Integer(x86.Load, second, x86.Direct(first))
		c.compute(a, first, depth)
	case depth >= redZoneWords:
		c.Jump(c.trap)
	case b.isFloat():
		c.Float(x86.StoreDouble, first, waiting)
		c.compute(a, first, depth+1)
		c.Float(x86.LoadDouble, second, waiting)
	default:
		c.Integer(x86.Store, first, waiting)
		c.compute(a, first, depth+1)
		c.Integer(x86.Load, second, waiting)
	}
}

// combine is a value that is made from two others, in the first slot.
func (c *compiler) combine(a, b *value, finish func()) *value {
	return &value{Scalar: a.Scalar, emit: func(_ x86.Register, depth int) {
		c.both(a, b, depth)
		finish()
	}}
}

func (c *compiler) convert(v *value, to vectors.Scalar) *value {
	switch {
	case !isCompiled(to):
		return nil
	case v.isConstant:
		converted, err := vectors.Integer(v.Scalar, v.bits).Convert(to, false, "")
		if err != nil {
			return nil
		}
		return c.constant(converted)
	case to.IsBool:
		return c.outcome(c.truth(v), vectors.Integer(to, 1))
	case to == v.Scalar && v.pointer == nil:
		return v
	}
	return c.then(v, to, func(slot x86.Register) {
		switch toFloat := to.Class == vectors.Floating; {
		case v.isFloat() && toFloat && to.Size == 8:
			c.Float(x86.FromSingle, slot, x86.Direct(slot))
		case v.isFloat() && toFloat:
			c.Float(x86.ToSingle, slot, x86.Direct(slot))
		case v.isFloat():
			c.truncate(v.Scalar, to, slot)
		case toFloat:
			c.requireLong(v.Scalar, slot)
			c.Float(x86.XorFloat, slot, x86.Direct(slot)) // or it would wait for the last number there
			c.Float(x86.FromInteger.Sized(to.Size), slot, x86.Direct(slot))
		default:
			c.wrap(to, slot)
		}
	})
}

// requireLong goes to the trap for a ulong that does not fit a long.
func (c *compiler) requireLong(s vectors.Scalar, slot x86.Register) {
	if s == vectors.ULong {
		c.Integer(x86.TestBits, slot, x86.Direct(slot))
		c.JumpIf(x86.Negative, c.trap)
	}
}

// truncate goes to the trap for a float that does not fit.
func (c *compiler) truncate(from, to vectors.Scalar, slot x86.Register) {
	c.Float(x86.ToInteger.Sized(from.Size), slot, x86.Direct(slot))
	if to.Size < 8 {
		c.load(to, spare, x86.Direct(slot))
		c.Integer(x86.Compare, spare, x86.Direct(slot))
		c.JumpIf(x86.NotEqual, c.trap)
		return
	}
	c.CompareWith(x86.Direct(slot), 1) // this overflows for the least long, which stands for failure
	c.JumpIf(x86.Overflow, c.trap)
	c.requireLong(to, slot)
}
