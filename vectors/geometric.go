package vectors

import (
	"fmt"
	"math"
	"slices"
)

// geometricFunctions round once. The accurate result is one that the fast_ forms are allowed to give.
func geometricFunctions() map[string]Function {
	all := map[string]Function{
		"dot": geometric(2, dot), "cross": geometric(2, cross),
		"length": geometric(1, length), "distance": geometric(2, distance), "normalize": geometric(1, normalize),
	}
	for _, name := range []string{"length", "distance", "normalize"} {
		all["fast_"+name] = all[name]
	}
	return all
}

// geometric passes the one argument twice, if there is no other.
func geometric(arity int, compute func(a, b Number) (Number, error)) Function {
	return Function{arity, func(arguments []Number) (Number, error) {
		a, b := arguments[0], arguments[arity-1]
		switch {
		case a.TypeName() != b.TypeName():
			return a, fmt.Errorf("%s and %s cannot be mixed", a.TypeName(), b.TypeName())
		case len(a.Lanes) > 4:
			return a, fmt.Errorf("it takes at most 4 lanes, not %s", a.TypeName())
		case a.Class != Floating:
			return a, a.needsFloats()
		}
		return compute(a, b)
	}}
}

func (n Number) floats() []float64 {
	lanes := make([]float64, len(n.Lanes))
	for i := range lanes {
		lanes[i] = n.float(i)
	}
	return lanes
}

// scalar rounds a result to the type of a lane.
func (n Number) scalar(x float64) Number { return n.Lane(0).mapFloats(func(int) float64 { return x }) }

func norm(lanes []float64) (total float64) {
	for _, x := range lanes {
		total = math.Hypot(total, x)
	}
	return total
}

func dot(a, b Number) (Number, error) {
	sum := a.float(0) * b.float(0)
	for i := 1; i < len(a.Lanes); i++ {
		sum += a.float(i) * b.float(i)
	}
	return a.scalar(sum), nil
}

func length(a, _ Number) (Number, error) { return a.scalar(norm(a.floats())), nil }

func distance(a, b Number) (Number, error) {
	difference := a.floats()
	for i := range difference {
		difference[i] -= b.float(i)
	}
	return a.scalar(norm(difference)), nil
}

func normalize(a, _ Number) (Number, error) {
	lanes := a.floats()
	largest := 0.0
	for _, x := range lanes {
		largest = max(largest, math.Abs(x))
	}
	if largest == 0 {
		return a, nil
	}
	if slices.ContainsFunc(lanes, math.IsNaN) {
		return a.mapFloats(func(int) float64 { return math.NaN() }), nil
	}
	for i, x := range lanes { // so that the length cannot overflow
		if math.IsInf(x, 0) {
			lanes[i] = math.Copysign(1, x)
		} else {
			lanes[i] = x / largest
		}
	}
	total := norm(lanes)
	return a.mapFloats(func(i int) float64 { return lanes[i] / total }), nil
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
