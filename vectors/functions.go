package vectors

import (
	"fmt"
	"maps"
)

// Function is a built-in function of numbers.
type Function struct {
	Arity int
	Call  func(arguments []Number) (Number, error)
}

// Functions holds them by name.
var Functions = func() map[string]Function {
	all := map[string]Function{
		"min":   {2, func(a []Number) (Number, error) { return extreme(a[0], a[1], -1) }},
		"max":   {2, func(a []Number) (Number, error) { return extreme(a[0], a[1], +1) }},
		"clamp": {3, clamp},
	}
	maps.Copy(all, mathFunctions())
	maps.Copy(all, integerFunctions())
	maps.Copy(all, geometricFunctions())
	maps.Copy(all, relationalFunctions())
	return all
}()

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
