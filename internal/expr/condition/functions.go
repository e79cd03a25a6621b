package condition

import (
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// functionName gives "" unless the function is one of the language's own.
func (c *compiler) functionName(call syntax.Call) string {
	return strings.Replace(c.builtin(call.Function), "numpy.", "np.", 1)
}

// part is the real or the imag of a complex number.
func part(whole *place, name string) *place {
	if whole == nil || name != "real" && name != "imag" {
		return nil
	}
	dtype, _, ok := numba.NumberLayout(whole.typ)
	if !ok || dtype.Kind != types.KindComplex {
		return nil
	}
	half := ndarray.RealOf(dtype)
	typ := types.FloatType{Layout: types.Layout{Label: half.String(), Bytes: half.Size}}
	return &place{typ, whole.isElement, whole.cost, func(l lane, depth int) x86.Operand {
		if name == "imag" {
			return whole.reach(l, depth).Plus(half.Size)
		}
		return whole.reach(l, depth)
	}}
}

// extreme is min or max. The result is one of the numbers, so they must have one type. A NaN traps.
func (c *compiler) extreme(isMax bool, numbers ...*number) *number {
	a := numbers[0]
	if len(numbers) == 1 {
		return a
	}
	b := c.extreme(isMax, numbers[1:]...)
	if a == nil || b == nil || a.dtype != b.dtype || a.isPythons != b.isPythons {
		return nil
	}
	beats, floatBeats := x86.Less, x86.Below
	if isMax {
		beats, floatBeats = x86.Greater, x86.Above
	}
	price, both := c.pair(a, b)
	return &number{dtype: a.dtype, isPythons: a.isPythons, cost: price, emit: func(_ lane, depth int) {
		both(depth)
		if !a.isFloat() {
			c.integer(x86.Compare, second, x86.Direct(first.integer()))
			c.integer(x86.LoadIf(beats), first, x86.Direct(second.integer()))
			return
		}
		kept := c.Label()
		c.float(x86.CompareDoubles, second, x86.Direct(first.float()))
		c.JumpIf(x86.Unordered, c.trap)
		c.JumpIf(floatBeats.Opposite(), kept)
		c.float(x86.CopyFloat, first, x86.Direct(second.float()))
		c.Place(kept)
	}}
}

// whole is int, math.floor or math.ceil, of a float that is small enough to have a fraction.
func (c *compiler) whole(name string, n *number) *number {
	if !n.isFloat() {
		n = then(c.convert(n, ndarray.Float64), ndarray.Float64, func(lane) {})
	}
	return &number{dtype: ndarray.Int64, isPythons: true, cost: cost{true, n.words}, emit: func(_ lane, depth int) {
		n.emit(first, depth)
		c.Float(x86.ToInteger, first.integer(), x86.Direct(first.float())) // towards zero; a NaN gives the lowest integer
		c.requireWithin(first, 1-largestExact, largestExact-1)
		if name == "int" {
			return
		}
		overshot, correction := x86.Above, int32(-1)
		if name == "math.ceil" {
			overshot, correction = x86.Below, 1
		}
		done := c.Label()
		c.float(x86.FromInteger, second, x86.Direct(first.integer()))
		c.float(x86.CompareDoubles, second, x86.Direct(first.float()))
		c.JumpIf(overshot.Opposite(), done)
		c.Increase(first.integer(), correction)
		c.Place(done)
	}}
}
