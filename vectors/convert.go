package vectors

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/dap-numba/dap-numba/types"
)

// Rounding is the suffix of a conversion. It is "rte" for the nearest, or "rtz", "rtp" or "rtn" for
// towards zero, +∞ or -∞. Without one, integers take "rtz" and floats "rte".
type Rounding string

// Convert is convert_T, lane by lane.
func (n Number) Convert(to Scalar, saturate bool, mode Rounding) (result Number, err error) {
	result = build(to, len(n.Lanes), func(i int) uint64 {
		switch {
		case to.IsBool:
			return n.Lane(i).truth(func(int) bool { return n.IsTrue(i) }).Lanes[0]
		case to == n.Scalar || to.Class != Floating && n.Class != Floating && !saturate:
			return n.Lanes[i]
		case to.Class == Floating:
			return n.toFloat(i, to, mode)
		}
		bits, fits := n.toInteger(i, to, mode)
		if !fits && !saturate {
			err = Undefined(fmt.Sprintf("%s does not fit %s, so the result is undefined: use convert_%[2]s_sat",
				types.Summary(n.Lane(i).Value(), types.Style{}), to))
		}
		return bits
	})
	return result, err
}

// Lane gives one lane as a scalar.
func (n Number) Lane(i int) Number { return Number{n.Scalar, n.Lanes[i : i+1]} }

// as is a conversion that cannot fail: to a float, or between integers.
func (n Number) as(to Scalar) Number {
	converted, _ := n.Convert(to, false, "")
	return converted
}

func (n Number) exact(lane int) *big.Float {
	switch n.Class {
	case Floating:
		return big.NewFloat(n.float(lane))
	case Signed:
		return new(big.Float).SetInt64(int64(n.Lanes[lane]))
	default:
		return new(big.Float).SetUint64(n.Lanes[lane])
	}
}

var roundings = map[Rounding]func(float64) float64{"": math.Trunc, "rtz": math.Trunc, "rte": math.RoundToEven, "rtp": math.Ceil, "rtn": math.Floor}

// toInteger saturates a number that does not fit.
func (n Number) toInteger(lane int, to Scalar, mode Rounding) (bits uint64, fits bool) {
	if n.isNaN(lane) {
		return 0, false
	}
	value := n.exact(lane)
	if n.Class == Floating {
		value = big.NewFloat(roundings[mode](n.float(lane)))
	}
	return to.saturate(value)
}

// saturate gives the integer of the type that is nearest to a whole number.
func (s Scalar) saturate(value *big.Float) (bits uint64, fits bool) {
	highest := uint64(math.MaxUint64) >> (64 - 8*s.Size)
	limits := Number{s, []uint64{0, highest}}
	if s.Class == Signed {
		limits.Lanes = []uint64{^(highest >> 1), highest >> 1}
	}
	switch {
	case value.Cmp(limits.exact(0)) < 0:
		return limits.Lanes[0], false
	case value.Cmp(limits.exact(1)) > 0:
		return limits.Lanes[1], false
	case value.Sign() < 0:
		signed, _ := value.Int64()
		return uint64(signed), true
	}
	bits, _ = value.Uint64()
	return bits, true
}

// toFloat finds the floats on either side of a number, and picks one. Their bits are in order of size.
func (n Number) toFloat(lane int, to Scalar, mode Rounding) uint64 {
	layout := to.floatType()
	isNative := to.Size >= 4 && (mode == "" || mode == "rte") // the processor rounds so
	if n.Class == Floating && (isNative || n.isNaN(lane) || math.IsInf(n.float(lane), 0)) {
		return layout.Bits(n.float(lane))
	}
	value := n.exact(lane)
	negative, size := value.Signbit(), new(big.Float).Abs(value)
	at := func(bits uint64) *big.Float { return big.NewFloat(layout.FromBits(bits)).SetPrec(128) }
	near, _ := size.Float64()
	bits := layout.Bits(near)
	for at(bits).Cmp(size) > 0 {
		bits--
	}
	isAway := mode == "rtp" && !negative || mode == "rtn" && negative
	if mode == "" || mode == "rte" {
		gap := new(big.Float).Sub(at(bits+1), at(bits))
		if gap.IsInf() {
			gap.Sub(at(bits), at(bits-1))
		}
		excess := new(big.Float).Sub(size, at(bits))
		side := excess.Add(excess, excess).Cmp(gap)
		isAway = side > 0 || side == 0 && bits%2 == 1
	}
	if isAway && at(bits).Cmp(size) != 0 {
		bits++
	}
	if negative {
		bits |= 1 << (8*to.Size - 1)
	}
	return bits
}

// Cast is (T)n, which is also what an assignment does. A scalar is widened to a vector.
func (n Number) Cast(to Scalar, lanes int) (Number, error) {
	if n.IsVector() {
		if n.Scalar != to || len(n.Lanes) != lanes {
			return n, fmt.Errorf("%s cannot be cast or assigned to %s: use convert_%[2]s or as_%[2]s", n.TypeName(), to.Type(lanes).Name())
		}
		return n, nil
	}
	if n.IsBool && lanes > 1 && to.Class != Floating { // true sets every bit
		n = Integer(Long, -n.Lanes[0])
	}
	converted, err := n.Convert(to, false, "")
	return converted.widen(lanes), err
}

// Join is a vector literal.
func Join(to Scalar, lanes int, parts []Number) (Number, error) {
	if len(parts) == 1 {
		return parts[0].Cast(to, lanes)
	}
	whole := Number{Scalar: to}
	var undefined Undefined
	for _, part := range parts {
		converted, err := part.Cast(to, len(part.Lanes))
		if err != nil && !errors.As(err, &undefined) {
			return whole, err
		}
		whole.Lanes = append(whole.Lanes, converted.Lanes...)
	}
	if len(whole.Lanes) != lanes {
		return whole, fmt.Errorf("a %s needs %d lanes, not %d", to.Type(lanes).Name(), lanes, len(whole.Lanes))
	}
	if undefined != "" {
		return whole, undefined
	}
	return whole, nil
}

// Reinterpret is as_T.
func (n Number) Reinterpret(to Scalar, lanes int) (Number, error) {
	from, target, data := n.Type(len(n.Lanes)), to.Type(lanes), n.Bytes()
	if from.Size() != target.Size() {
		return n, fmt.Errorf("as_%s needs %d bytes, and %s has %d", target.Name(), target.Size(), from.Name(), from.Size())
	}
	if uint64(len(data)) < uint64(lanes)*to.Size {
		return n, errors.New("the result would include a 3-vector's padding, which is undefined")
	}
	return NumberOf(target.At(types.Bytes{Data: data}, 0))
}
