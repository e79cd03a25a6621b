package python

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"sync"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
	"github.com/dap-numba/dap-numba/types/stats"
)

// The tables of names are made on first use. They are set here because what is in them refers to them.
var (
	builtins                                  func() map[string]types.Value
	numpyFunctions, arrayMethods, dictMethods func() map[string]function
)

func init() {
	builtins, dictMethods = sync.OnceValue(makeBuiltins), sync.OnceValue(makeDictMethods)
	numpyFunctions, arrayMethods = sync.OnceValue(makeNumpyFunctions), sync.OnceValue(makeArrayMethods)
}

func floatConstants() map[string]types.Value {
	return map[string]types.Value{"nan": newFloat(math.NaN()), "inf": newFloat(math.Inf(1)), "pi": newFloat(math.Pi), "e": newFloat(math.E)}
}

// ofOne makes a function of one argument.
func ofOne(call func(e *evaluator, x types.Value) (types.Value, error)) function {
	return function{signature: "x", call: func(e *evaluator, arguments []types.Value) (types.Value, error) { return call(e, arguments[0]) }}
}

func makeBuiltins() map[string]types.Value {
	numpy := newModule("numpy", numpyFunctions(), floatConstants())
	numpy.members["newaxis"] = numba.None
	return newModule("builtins", named(map[string]function{
		"len":   ofOne(length),
		"abs":   ofOne(func(e *evaluator, x types.Value) (types.Value, error) { return e.applyUnary("abs()", x) }),
		"min":   extremeOfItems("min", "<"),
		"max":   extremeOfItems("max", ">"),
		"sum":   ofOne(sumOfItems),
		"any":   truthOfItems("any", true),
		"all":   truthOfItems("all", false),
		"list":  collect(false),
		"tuple": collect(true),
		"int":   ofOne(toInt),
		"float": ofOne(toFloat),
		"bool": ofOne(func(_ *evaluator, x types.Value) (types.Value, error) {
			holds, err := truth(x)
			return numba.NewBool(holds), err
		}),
	}), map[string]types.Value{
		"True": numba.NewBool(true), "False": numba.NewBool(false), "None": numba.None, "Ellipsis": ellipsis,
		"nan": newFloat(math.NaN()), "inf": newFloat(math.Inf(1)), // as those values are shown
		"np": numpy, "numpy": numpy, "math": newModule("math", mathFunctions(), floatConstants()),
	}).members
}

// unwrapped takes the element out of an array with no axes.
func unwrapped(value types.Value) types.Value {
	if array, ok := value.(numba.Array); ok && len(array.Shape) == 0 {
		return element(array.First())
	}
	return value
}

func length(_ *evaluator, x types.Value) (types.Value, error) {
	if items, ok := numba.Items(x); ok {
		return newInt64(items.Len()), nil
	}
	if isArray(x) {
		return nil, errors.New("TypeError: len() of unsized object")
	}
	return nil, fmt.Errorf("TypeError: object of type '%s' has no len()", classOf(x))
}

func toInt(_ *evaluator, x types.Value) (types.Value, error) {
	if n, ok := integerIn(unwrapped(x)); ok {
		return newInt(n)
	}
	switch number, err := floatIn(unwrapped(x)); {
	case err != nil:
		return nil, err
	case math.IsNaN(number):
		return nil, errors.New("ValueError: cannot convert float NaN to integer")
	case math.IsInf(number, 0):
		return nil, errors.New("OverflowError: cannot convert float infinity to integer")
	default:
		n, _ := big.NewFloat(number).Int(nil)
		return newInt(n)
	}
}

func collect(isTuple bool) function {
	return ofOne(func(_ *evaluator, x types.Value) (types.Value, error) {
		items, err := itemsOf(x)
		if err != nil {
			return nil, err
		}
		return numba.NewList(items.Len(), items.Item, isTuple), nil
	})
}

// vectorIn takes an array that a scan can go through in place of Python's loop.
func vectorIn(value types.Value) (types.Numbers, bool) {
	numbers, ok := types.NumbersOf(value)
	return numbers, ok && len(numbers.Shape) == 1 && numbers.Count() > 0
}

// extremeOfItems keeps the first item until a later one compares as better, so only a NaN that is first wins.
func extremeOfItems(name, better string) function {
	return function{signature: "first *rest", call: func(e *evaluator, arguments []types.Value) (types.Value, error) {
		rest, _ := numba.Items(arguments[1])
		if rest.Len() > 0 {
			return e.best(better, arguments[0], rest)
		}
		items, err := itemsOf(arguments[0])
		if err != nil {
			return nil, err
		}
		if items.Len() == 0 {
			return nil, fmt.Errorf("ValueError: %s() iterable argument is empty", name)
		}
		numbers, ok := vectorIn(arguments[0])
		if !ok {
			rest, _ = numba.Items(numba.NewList(items.Len()-1, func(i int64) types.Value { return items.Item(i + 1) }, false))
			return e.best(better, items.Item(0), rest)
		}
		if first, _ := numba.AsComplex(items.Item(0)); ndarray.HasNaN(first) {
			return element(items.Item(0)), nil
		}
		return fromNumbers(e.Extreme(stats.Extreme{Greatest: name == "max", SkipNaN: true}, numbers, []int{0}))
	}}
}

func (e *evaluator) best(better string, best types.Value, items types.Sequence) (types.Value, error) {
	_, err := e.find(items.Len(), func(i int64) (bool, error) {
		wins, err := e.holds(better, items.Item(i), best)
		if wins {
			best = items.Item(i)
		}
		return false, err
	})
	return best, err
}

func sumOfItems(e *evaluator, x types.Value) (total types.Value, err error) {
	items, err := itemsOf(x)
	if err != nil {
		return nil, err
	}
	if numbers, ok := types.NumbersOf(x); ok && items.Len() > 0 {
		sum, err := e.SumInOrder(numbers)
		if err == nil && numbers.DType != ndarray.Bool { // a loop keeps the elements' own type
			sum, err = ndarray.Cast(sum, numbers.DType)
		}
		return fromNumbers(sum, err)
	}
	total = newInt64(0)
	_, err = e.find(items.Len(), func(i int64) (_ bool, err error) {
		item := items.Item(i)
		if err = expr.Available(item); err == nil {
			total, err = e.applyBinary("+", total, item)
		}
		return false, err
	})
	return total, err
}

func truthOfItems(name string, decisive bool) function {
	return ofOne(func(e *evaluator, x types.Value) (types.Value, error) {
		if _, ok := vectorIn(x); ok {
			result, err := e.invoke(numpyFunctions()[name], x)
			return plain(result), err
		}
		items, err := itemsOf(x)
		if err != nil {
			return nil, err
		}
		i, err := e.find(items.Len(), func(i int64) (bool, error) {
			holds, err := truth(items.Item(i))
			return holds == decisive, err
		})
		return numba.NewBool(i >= 0 == decisive), err
	})
}

func makeDictMethods() map[string]function {
	view := func(item func(key, value types.Value) types.Value) function {
		return ofOne(func(_ *evaluator, dict types.Value) (types.Value, error) {
			keys, _ := numba.Items(dict)
			values, _ := numba.Values(dict)
			return numba.NewList(keys.Len(), func(i int64) types.Value { return item(keys.Item(i), values.Item(i)) }, false), nil
		})
	}
	return named(map[string]function{
		"keys":   view(func(key, _ types.Value) types.Value { return key }),
		"values": view(func(_, value types.Value) types.Value { return value }),
		"items":  view(func(key, value types.Value) types.Value { return newSequence([]types.Value{key, value}, true) }),
		"get": {signature: "self key default?", call: func(e *evaluator, arguments []types.Value) (types.Value, error) {
			keys, _ := numba.Items(arguments[0])
			values, _ := numba.Values(arguments[0])
			i, err := e.indexOf(keys, arguments[1])
			if err != nil || i < 0 {
				return arguments[2], err
			}
			return values.Item(i), nil
		}},
	})
}
