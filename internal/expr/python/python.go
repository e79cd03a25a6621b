// Package python evaluates Python expressions in Numba frames, with the semantics of NumPy 2.
//
// Literals, and variables of type bool, int64, float64 and complex128, are Python's own numbers:
// integers never wrap, and division by zero is an error. Array elements and narrower variables are
// NumPy's scalars. Arrays are lazy: only a reduction, a mask or a shown row reads one.
package python

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
	"github.com/dap-numba/dap-numba/types/stats"
)

// Evaluate is an expr.Language.
func Evaluate(task types.Task, text string, variables []types.Field) (expr.Result, error) {
	root, err := syntax.Parse(text)
	if err != nil {
		return expr.Result{Members: ownWords}, err
	}
	e := &evaluator{Scanner: &stats.Scanner{Task: task}, variables: variables}
	value, err := e.evaluate(root)
	if err != nil {
		return expr.Result{}, err
	}
	path := strings.TrimSpace(text)
	switch root.(type) {
	case syntax.Name, syntax.Attribute, syntax.Subscript, syntax.Call, syntax.String, syntax.List:
	default:
		path = "(" + path + ")"
	}
	value = plain(value)
	members := func(operator string) []expr.Word { return membersOf(value, operator) }
	return expr.Result{Value: value, Path: path, Members: members, Caveat: e.caveat(root, value)}, nil
}

// Constant evaluates an expression that names no variable, and says if it is one of Python's own numbers.
func Constant(node syntax.Node) (value types.Value, isPythons, ok bool) {
	value, err := (&evaluator{Scanner: &stats.Scanner{Task: types.Inline{}}}).operand(node)
	return plain(value), err == nil && isPythonNumber(value), err == nil
}

type evaluator struct {
	*stats.Scanner
	variables []types.Field
	nesting   int // of the lists that are being made into an array
	// mayDiffer means that an operator has given what Numba's would not. followsNumba makes them give that.
	mayDiffer, followsNumba bool
	// isUncertain means that what Numba's would give is not known.
	isUncertain bool
}

// evaluate may give an unavailable value, which is a result but cannot be an operand.
func (e *evaluator) evaluate(node syntax.Node) (types.Value, error) {
	switch node := node.(type) {
	case syntax.Int:
		return newInt(node.Value)
	case syntax.Float:
		if node.Imaginary {
			return numba.NewComplex(complex(0, node.Value)), nil
		}
		return newFloat(node.Value), nil
	case syntax.String:
		return numba.NewString(node.Characters, node.IsBytes), nil
	case syntax.Ellipsis:
		return ellipsis, nil
	case syntax.Tuple:
		return e.sequence(node.Items, true)
	case syntax.List:
		return e.sequence(node.Items, false)
	case syntax.Name:
		return e.named(node.Name)
	case syntax.Attribute:
		return e.attribute(node)
	case syntax.Subscript:
		return e.subscript(node)
	case syntax.Slice:
		return e.slice(node)
	case syntax.Call:
		return e.call(node)
	case syntax.Unary:
		return e.unary(node)
	case syntax.Binary:
		return e.binary(node)
	case syntax.Logical:
		return e.logical(node)
	case syntax.Comparison:
		return e.comparison(node)
	case syntax.Conditional:
		return e.conditional(node)
	}
	return nil, errors.New("SyntaxError: invalid syntax")
}

func (e *evaluator) operand(node syntax.Node) (types.Value, error) {
	value, err := e.evaluate(node)
	if err != nil {
		return nil, err
	}
	return value, expr.Available(value)
}

func (e *evaluator) operands(nodes ...syntax.Node) (values []types.Value, err error) {
	values = make([]types.Value, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		values[i], err = e.operand(nodes[i])
	}
	return values, err
}

func (e *evaluator) sequence(nodes []syntax.Node, isTuple bool) (types.Value, error) {
	items := make([]types.Value, len(nodes))
	for i, node := range nodes {
		item, err := e.evaluate(node)
		if err != nil {
			return nil, err
		}
		items[i] = plain(item)
	}
	return newSequence(items, isTuple), nil
}

func newSequence(items []types.Value, isTuple bool) types.Value {
	return numba.NewList(int64(len(items)), func(i int64) types.Value { return items[i] }, isTuple)
}

// named looks among the program's names first.
func (e *evaluator) named(name string) (types.Value, error) {
	if value, ok := types.Lookup(e.variables, name); ok {
		return value, nil
	}
	if value, ok := builtins()[name]; ok {
		return value, nil
	}
	return nil, fmt.Errorf("NameError: name '%s' is not defined", name)
}

func truth(value types.Value) (bool, error) {
	value = plain(value)
	if holds, known, err := numba.Truth(value); known {
		return holds, err
	}
	if array, ok := value.(numba.Array); ok {
		value = array.First()
	}
	if err := expr.Available(value); err != nil {
		return false, err
	}
	return false, fmt.Errorf("TypeError: the truth of a '%s' object cannot be told here", classOf(value))
}

func (e *evaluator) logical(node syntax.Logical) (types.Value, error) {
	last := len(node.Operands) - 1
	for _, operand := range node.Operands[:last] {
		value, err := e.operand(operand)
		if err != nil {
			return nil, err
		}
		if holds, err := truth(value); err != nil || holds == node.IsOr {
			return value, err
		}
	}
	return e.evaluate(node.Operands[last])
}

func (e *evaluator) conditional(node syntax.Conditional) (types.Value, error) {
	condition, err := e.operand(node.If)
	if err != nil {
		return nil, err
	}
	switch holds, err := truth(condition); {
	case err != nil:
		return nil, err
	case holds:
		return e.evaluate(node.Then)
	}
	return e.evaluate(node.Else)
}
