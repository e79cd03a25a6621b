package python

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

func (e *evaluator) comparison(node syntax.Comparison) (result types.Value, err error) {
	left, err := e.operand(node.Operands[0])
	for i, operator := range node.Operators {
		var right types.Value
		if err == nil {
			right, err = e.operand(node.Operands[i+1])
		}
		if err == nil {
			result, err = e.operate(operator, left, right, func() (types.Value, error) { return e.compare(operator, left, right) })
		}
		if err != nil || i == len(node.Operators)-1 {
			break
		}
		if holds, err := truth(result); err != nil || !holds {
			return result, err
		}
		left = right
	}
	return result, err
}

func (e *evaluator) compare(operator string, a, b types.Value) (types.Value, error) {
	var holds bool
	var err error
	switch {
	case operator == "is" || operator == "is not":
		holds, err = identical(a, b)
	case operator == "in" || operator == "not in":
		holds, err = e.contains(b, a)
	case isArray(a) || isArray(b) || isNumPys(a) && isArrayLike(b) || isNumPys(b) && isArrayLike(a):
		return e.ufunc(binaryUfuncs[operator], a, b)
	default:
		holds, err = e.compareObjects(operator, a, b)
	}
	return numba.NewBool(holds != strings.Contains(operator, "not")), err
}

func (e *evaluator) holds(operator string, a, b types.Value) (bool, error) {
	if err := cmp.Or(expr.Available(a), expr.Available(b)); err != nil {
		return false, err
	}
	result, err := e.compare(operator, a, b)
	if err != nil {
		return false, err
	}
	return truth(result)
}

func identical(a, b types.Value) (bool, error) {
	for _, class := range []string{"NoneType", "bool"} {
		if classOf(a) == class || classOf(b) == class {
			return classOf(a) == classOf(b) && show(a) == show(b), nil
		}
	}
	return false, errors.New("TypeError: 'is' can only compare with None, True or False, since compiled values have no identity")
}

func satisfies(operator string, order int) bool {
	return order < 0 && (operator[0] == '<' || operator == "!=") || order > 0 && (operator[0] == '>' || operator == "!=") ||
		order == 0 && len(operator) == 2 && operator != "!="
}

// simpleClasses are equal to no object of another class, numbers apart.
var simpleClasses = []string{"NoneType", "str", "bytes", "tuple", "list", "dict", "set", "range"}

func (e *evaluator) compareObjects(operator string, a, b types.Value) (bool, error) {
	isEquality := operator == "==" || operator == "!="
	class, other := classOf(a), classOf(b)
	_, isNumber := dtypeOf(a)
	_, isOtherNumber := dtypeOf(b)
	switch {
	case isNumber && isOtherNumber && (isEquality || !isComplex(a) && !isComplex(b)):
		x, _ := numba.AsComplex(a)
		y, _ := numba.AsComplex(b)
		if sign, ok := order(a, b); ok && imag(x) == imag(y) {
			return satisfies(operator, sign), nil
		}
		return operator == "!=", nil
	case class == other && (class == "str" || class == "bytes"):
		x, xErr := numba.Characters(a)
		y, yErr := numba.Characters(b)
		return satisfies(operator, slices.Compare(x, y)), cmp.Or(xErr, yErr)
	case class == other && (class == "tuple" || class == "list"):
		return e.compareSequences(operator, a, b)
	case !isEquality:
	case class == other && (class == "NoneType" || class == "enum" || class == "time") && a.TypeName() == b.TypeName():
		return (show(a) == show(b) && show(a) != "NaT") == (operator == "=="), nil
	case isNone(a) || isNone(b),
		class != other && (isNumber || slices.Contains(simpleClasses, class)) && (isOtherNumber || slices.Contains(simpleClasses, other)):
		return operator == "!=", nil
	}
	return false, fmt.Errorf("TypeError: '%s' not supported between instances of '%s' and '%s'", operator, class, other)
}

// compareSequences goes by the first items that differ, or else by the lengths.
func (e *evaluator) compareSequences(operator string, a, b types.Value) (bool, error) {
	first, _ := numba.Items(a)
	second, _ := numba.Items(b)
	isEquality := operator == "==" || operator == "!="
	if isEquality && first.Len() != second.Len() {
		return operator == "!=", nil
	}
	i, err := e.find(min(first.Len(), second.Len()), func(i int64) (bool, error) {
		same, err := e.holds("==", first.Item(i), second.Item(i))
		return !same, err
	})
	switch {
	case err != nil:
		return false, err
	case i < 0:
		return satisfies(operator, cmp.Compare(first.Len(), second.Len())), nil
	case isEquality:
		return operator == "!=", nil
	}
	return e.holds(operator, first.Item(i), second.Item(i))
}

func (e *evaluator) contains(container, wanted types.Value) (bool, error) {
	switch class := classOf(container); {
	case isArray(container):
		matches, err := e.ufunc("equal", container, wanted)
		if err == nil {
			matches, err = e.invoke(numpyFunctions()["any"], matches)
		}
		if err != nil {
			return false, err
		}
		return truth(matches)
	case class == classOf(wanted) && (class == "str" || class == "bytes"):
		whole, wholeErr := numba.Characters(container)
		part, partErr := numba.Characters(wanted)
		return strings.Contains(string(whole), string(part)), cmp.Or(wholeErr, partErr)
	case class == "str":
		return false, fmt.Errorf("TypeError: 'in <string>' requires string as left operand, not %s", classOf(wanted))
	}
	items, ok := numba.Items(container)
	if !ok {
		return false, fmt.Errorf("TypeError: argument of type '%s' is not iterable", classOf(container))
	}
	i, err := e.indexOf(items, wanted)
	return i >= 0, err
}

// indexOf compares in order, even in a dict or a set, since a string's hash depends on a secret.
func (e *evaluator) indexOf(items types.Sequence, wanted types.Value) (int64, error) {
	return e.find(items.Len(), func(i int64) (bool, error) { return e.holds("==", items.Item(i), wanted) })
}
