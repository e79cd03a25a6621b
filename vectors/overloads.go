package vectors

import (
	"fmt"
	"slices"
)

// unify brings the arguments of a built-in function to one type: that of the vectors, or else of the
// greatest rank. Unlike an operator's operands, small integers that agree are not promoted.
func unify(arguments []Number) ([]Number, error) {
	model := arguments[0]
	for _, n := range arguments[1:] {
		switch {
		case model.IsVector() && n.IsVector() && model.TypeName() != n.TypeName():
			return nil, fmt.Errorf("%s and %s cannot be mixed", model.TypeName(), n.TypeName())
		case n.IsVector():
			model = n
		case !model.IsVector() && n.Scalar != model.Scalar:
			model, _, _ = Balance(model, n) // scalars always meet
		}
	}
	if model.IsBool {
		model = model.promoted()
	}
	unified := slices.Clone(arguments)
	for i, n := range arguments {
		if n.Class == Floating && model.Class != Floating {
			return nil, fmt.Errorf("%s and %s cannot be mixed", model.TypeName(), n.TypeName())
		}
		unified[i] = n.as(model.Scalar).widen(len(model.Lanes))
	}
	return unified, nil
}

// ofFloats makes a function whose arguments are floats of one type.
func ofFloats(arity int, compute func(a []Number) (Number, error)) Function {
	return Function{arity, func(arguments []Number) (Number, error) {
		a, err := unify(arguments)
		if err == nil {
			err = a[0].needsFloats()
		}
		if err != nil {
			return arguments[0], err
		}
		return compute(a)
	}}
}

// ofIntegers makes a function whose arguments are integers of one type.
func ofIntegers(arity int, compute func(a []Number) (Number, error)) Function {
	return Function{arity, func(arguments []Number) (Number, error) {
		a, err := unify(arguments)
		if err == nil {
			err = a[0].needsIntegers("it")
		}
		if err != nil {
			return arguments[0], err
		}
		return compute(a)
	}}
}

// unless leaves the result undefined if a test holds in some lane of the unified arguments.
func (f Function) unless(reason string, test func(a []Number, lane int) bool) Function {
	return Function{f.Arity, func(arguments []Number) (Number, error) {
		result, err := f.Call(arguments)
		if err != nil {
			return result, err
		}
		a, err := unify(arguments)
		for lane := 0; err == nil && lane < len(a[0].Lanes); lane++ {
			if test(a, lane) {
				err = Undefined(reason + ", so the result is undefined")
			}
		}
		return result, err
	}}
}

func (s Scalar) unsigned() Scalar { return Scalar{Class: Unsigned, Size: s.Size} }
