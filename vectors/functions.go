package vectors

import (
	"fmt"
	"math"
)

// Function is a built-in function of numbers.
type Function struct {
	Arity int
	Call  func(arguments []Number) (Number, error)
}

// Functions holds them by name.
var Functions = map[string]Function{
	"min":    {2, func(a []Number) (Number, error) { return extreme(a[0], a[1], -1) }},
	"max":    {2, func(a []Number) (Number, error) { return extreme(a[0], a[1], +1) }},
	"clamp":  {3, clamp},
	"any":    {1, func(a []Number) (Number, error) { return countSigns(a[0], 1) }},
	"all":    {1, func(a []Number) (Number, error) { return countSigns(a[0], len(a[0].Lanes)) }},
	"isnan":  {1, func(a []Number) (Number, error) { return a[0].truth(a[0].isNaN), a[0].needsFloats() }},
	"dot":    {2, func(a []Number) (Number, error) { return geometric(a[0], a[1], dot) }},
	"cross":  {2, func(a []Number) (Number, error) { return geometric(a[0], a[1], cross) }},
	"length": {1, func(a []Number) (Number, error) { return geometric(a[0], a[0], length) }},
}

func (n Number) needsFloats() error {
	if n.Class != Floating {
		return fmt.Errorf("it needs floats, not %s", n.TypeName())
	}
	return nil
}

// extreme picks the lanes that lie on one side. Like fmin and fmax, it passes over a NaN.
func extreme(a, b Number, side int) (_ Number, err error) {
	switch {
	case a.IsVector() && !b.IsVector():
		b, err = b.Cast(a.Scalar, len(a.Lanes))
	case a.TypeName() != b.TypeName():
		a, b, err = Balance(a, b)
	}
	if err != nil {
		return a, err
	}
	return build(a.Scalar, len(a.Lanes), func(i int) uint64 {
		if a.isNaN(i) || !b.isNaN(i) && order(b, a, i) == side {
			return b.Lanes[i]
		}
		return a.Lanes[i]
	}), nil
}

func clamp(arguments []Number) (Number, error) {
	raised, err := extreme(arguments[0], arguments[1], +1)
	if err != nil {
		return raised, err
	}
	return extreme(raised, arguments[2], -1)
}

// countSigns says whether enough lanes have their top bit set.
func countSigns(n Number, enough int) (Number, error) {
	if n.Class != Signed {
		return n, fmt.Errorf("it needs signed integers, not %s", n.TypeName())
	}
	for i := range n.Lanes {
		if n.signBit(i) {
			enough--
		}
	}
	return n.Lane(0).truth(func(int) bool { return enough <= 0 }), nil
}

func geometric(a, b Number, compute func(a, b Number) (Number, error)) (Number, error) {
	switch {
	case a.TypeName() != b.TypeName():
		return a, fmt.Errorf("%s and %s cannot be mixed", a.TypeName(), b.TypeName())
	case len(a.Lanes) > 4:
		return a, fmt.Errorf("it takes at most 4 lanes, not %s", a.TypeName())
	case a.Class != Floating:
		return a, a.needsFloats()
	}
	return compute(a, b)
}

func dot(a, b Number) (Number, error) {
	sum := a.float(0) * b.float(0)
	for i := 1; i < len(a.Lanes); i++ {
		sum += a.float(i) * b.float(i)
	}
	return a.Lane(0).mapFloats(func(int) float64 { return sum }), nil
}

func length(a, _ Number) (Number, error) {
	total := 0.0
	for i := range a.Lanes {
		total = math.Hypot(total, a.float(i))
	}
	return a.Lane(0).mapFloats(func(int) float64 { return total }), nil
}

func cross(a, b Number) (Number, error) {
	if len(a.Lanes) < 3 {
		return a, fmt.Errorf("it needs 3 or 4 lanes, not %s", a.TypeName())
	}
	return a.mapFloats(func(i int) float64 {
		if i == 3 {
			return 0
		}
		j, k := (i+1)%3, (i+2)%3
		return a.float(j)*b.float(k) - a.float(k)*b.float(j)
	}), nil
}
