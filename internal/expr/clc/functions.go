package clc

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

var conversion = regexp.MustCompile(`^(convert|as)_([a-z]+[0-9]*)(_sat)?(?:_(rt[ezpn]))?$`)

// storing are the math functions that give a second result through a pointer.
var storing = []string{"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}

func checkCount(arguments []types.Value, wanted int) error {
	if len(arguments) != wanted {
		return fmt.Errorf("it takes %d arguments, not %d", wanted, len(arguments))
	}
	return nil
}

func (e *evaluator) call(node Call) (result types.Value, err error) {
	arguments, err := e.operands(node.Arguments...)
	switch {
	case err != nil:
		return nil, err
	case node.Own != nil:
		result, err = e.callOwn(node.Name, *node.Own, arguments)
	default:
		result, err = e.callBuiltin(node.Name, arguments)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", node.Name, err)
	}
	return result, nil
}

func (e *evaluator) callBuiltin(name string, arguments []types.Value) (types.Value, error) {
	switch {
	case strings.HasPrefix(name, "get_"):
		return e.workItemFunction(name, arguments)
	case loadName.MatchString(name):
		return e.load(name, arguments)
	case slices.Contains(storing, name) || strings.HasPrefix(name, "vstore") || strings.HasPrefix(name, "atom"):
		return nil, errors.New("it stores through a pointer, which an expression must not do")
	case reducers[name] != nil && len(arguments) == 1 && hasSlice(arguments[0]):
		return e.reduce(name, arguments[0])
	}
	function, ok := Builtin(name)
	if !ok {
		return nil, errors.New("it is not one of the functions that an expression can call")
	}
	if err := checkCount(arguments, function.Arity); err != nil {
		return nil, err
	}
	return e.apply(operation{name: name, compute: function.Call}, arguments...)
}

// Builtin finds a built-in function of numbers.
func Builtin(name string) (vectors.Function, bool) {
	function, ok := vectors.Functions[name]
	switch {
	case !ok:
		return conversionNamed(name)
	case name == "clamp":
		return withOrderedLimits(function), true
	}
	return function, true
}

func withOrderedLimits(clamp vectors.Function) vectors.Function {
	return vectors.Function{Arity: clamp.Arity, Call: func(n []vectors.Number) (vectors.Number, error) {
		result, err := clamp.Call(n)
		reversed, mismatch := vectors.Binary(">", n[1], n[2])
		if err == nil && mismatch == nil && slices.Max(reversed.Lanes) != 0 {
			err = vectors.Undefined("the lower limit is above the upper, so the result is undefined")
		}
		return result, err
	}}
}

func conversionNamed(name string) (vectors.Function, bool) {
	match := conversion.FindStringSubmatch(name)
	if match == nil {
		return vectors.Function{}, false
	}
	to, _ := builtinType(match[2])
	scalar, lanes, ok := Arithmetic(to)
	saturate, mode := match[3] != "", vectors.Rounding(match[4])
	return vectors.Function{Arity: 1, Call: func(n []vectors.Number) (vectors.Number, error) {
		switch {
		case match[1] == "as":
			return n[0].Reinterpret(scalar, lanes)
		case len(n[0].Lanes) != lanes:
			return n[0], fmt.Errorf("it needs %d lanes, and %s has %d", lanes, n[0].TypeName(), len(n[0].Lanes))
		case saturate && scalar.Class == vectors.Floating:
			return n[0], errors.New("_sat is only for integer types")
		}
		return n[0].Convert(scalar, saturate, mode)
	}}, ok && !scalar.IsBool && (match[1] == "convert" || !saturate && mode == "")
}

// workItemFunction reads the variable of the same name, which a kernel's frames have.
func (e *evaluator) workItemFunction(name string, arguments []types.Value) (types.Value, error) {
	value, err := e.variable(name)
	if err != nil {
		return nil, errors.New("it is not a work-item function, or this frame is not in a kernel")
	}
	if err := expr.Available(value); err != nil {
		return nil, err
	}
	if _, perAxis := value.(vectors.Vector); !perAxis {
		return value, checkCount(arguments, 0)
	}
	if err := checkCount(arguments, 1); err != nil {
		return nil, err
	}
	axes, _ := vectors.NumberOf(value) // it is computed, so it can be read
	axis, err := expr.AsIndex(arguments[0])
	switch {
	case 0 <= axis && axis < int64(len(axes.Lanes)):
		return sizeValue(axes.Lanes[axis]), err
	case strings.HasSuffix(name, "_size") || name == "get_num_groups":
		return sizeValue(1), nil
	}
	return sizeValue(0), nil
}
