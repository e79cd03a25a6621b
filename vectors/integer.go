package vectors

import (
	"fmt"
	"math/big"
	"math/bits"
)

// integerFunctions are the specification's, but for min, max and clamp, which take floats too.
func integerFunctions() map[string]Function {
	return map[string]Function{
		"abs":      unbounded(1, asUnsigned, func(x []*big.Int, _ uint) { x[0].Abs(x[0]) }),
		"abs_diff": unbounded(2, asUnsigned, func(x []*big.Int, _ uint) { x[0].Abs(x[0].Sub(x[0], x[1])) }),
		"add_sat":  unbounded(2, saturated, func(x []*big.Int, _ uint) { x[0].Add(x[0], x[1]) }),
		"sub_sat":  unbounded(2, saturated, func(x []*big.Int, _ uint) { x[0].Sub(x[0], x[1]) }),
		"mad_sat":  unbounded(3, saturated, multiplyAdd),
		"hadd":     unbounded(2, wrapped, func(x []*big.Int, _ uint) { x[0].Rsh(x[0].Add(x[0], x[1]), 1) }),
		"rhadd":    unbounded(2, wrapped, roundedMean),
		"mul_hi":   unbounded(2, wrapped, highHalf),
		"mad_hi": unbounded(3, wrapped, func(x []*big.Int, width uint) {
			highHalf(x, width)
			x[0].Add(x[0], x[2])
		}),
		"mul24": of24Bits(unbounded(2, wrapped, func(x []*big.Int, _ uint) { x[0].Mul(x[0], x[1]) })),
		"mad24": of24Bits(unbounded(3, wrapped, multiplyAdd)),

		"clz":      counting(func(x uint64, width int) int { return width - bits.Len64(x) }),
		"ctz":      counting(func(x uint64, width int) int { return min(bits.TrailingZeros64(x), width) }),
		"popcount": counting(func(x uint64, _ int) int { return bits.OnesCount64(x) }),
		"rotate":   ofIntegers(2, rotate),
		"upsample": {2, upsample},
	}
}

func multiplyAdd(x []*big.Int, _ uint) { x[0].Add(x[0].Mul(x[0], x[1]), x[2]) }

func highHalf(x []*big.Int, width uint) { x[0].Rsh(x[0].Mul(x[0], x[1]), width) }

func roundedMean(x []*big.Int, _ uint) {
	x[0].Add(x[0], x[1])
	x[0].Add(x[0], big.NewInt(1))
	x[0].Rsh(x[0], 1)
}

// fitting is how an exact result is put into a lane.
type fitting int

const (
	wrapped fitting = iota
	saturated
	asUnsigned
)

// unbounded makes a function of one that works on exact integers, and leaves its result in the first.
func unbounded(arity int, fit fitting, compute func(x []*big.Int, width uint)) Function {
	return ofIntegers(arity, func(a []Number) (Number, error) {
		result := a[0].Scalar
		if fit == asUnsigned {
			result = result.unsigned()
		}
		return build(result, len(a[0].Lanes), func(lane int) uint64 {
			x := make([]*big.Int, arity)
			for i := range x {
				x[i], _ = a[i].exact(lane).Int(nil)
			}
			compute(x, uint(8*result.Size))
			if fit == saturated {
				clamped, _ := result.saturate(new(big.Float).SetInt(x[0]))
				return clamped
			}
			return x[0].And(x[0], new(big.Int).SetUint64(1<<64-1)).Uint64()
		}), nil
	})
}

func of24Bits(f Function) Function {
	checked := f.unless("a factor does not fit 24 bits", func(a []Number, lane int) bool {
		bias := uint64(0)
		if a[0].Class == Signed {
			bias = 1 << 23
		}
		return a[0].Lanes[lane]+bias >= 1<<24 || a[1].Lanes[lane]+bias >= 1<<24
	})
	return ofIntegers(f.Arity, func(a []Number) (Number, error) {
		for i := range a {
			a[i] = a[i].promoted()
		}
		if a[0].Size != 4 {
			return a[0], fmt.Errorf("it needs int or uint, not %s", a[0].TypeName())
		}
		return checked.Call(a)
	})
}

func counting(count func(x uint64, width int) int) Function {
	return ofIntegers(1, func(a []Number) (Number, error) {
		n := a[0]
		return build(n.Scalar, len(n.Lanes), func(i int) uint64 { return uint64(count(n.unsigned().wrap(n.Lanes[i]), int(8*n.Size))) }), nil
	})
}

func rotate(a []Number) (Number, error) {
	n, width := a[0], 8*a[0].Size
	return build(n.Scalar, len(n.Lanes), func(i int) uint64 {
		x, by := n.unsigned().wrap(n.Lanes[i]), a[1].Lanes[i]%width
		return x<<by | x>>(width-by)
	}), nil
}

func upsample(a []Number) (Number, error) {
	high, low := a[0], a[1]
	if high.Class == Floating || high.Size == 8 || low.Scalar != high.unsigned() || len(low.Lanes) != len(high.Lanes) {
		return high, fmt.Errorf("it needs integers of up to 32 bits, then unsigned ones of that size, not %s and %s", high.TypeName(), low.TypeName())
	}
	wide := Scalar{Class: high.Class, Size: 2 * high.Size}
	return build(wide, len(high.Lanes), func(i int) uint64 { return high.Lanes[i]<<(8*high.Size) | low.Lanes[i] }), nil
}
