package clc

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

func (e *evaluator) unary(node Unary) (types.Value, error) {
	operand, err := e.operand(node.Operand)
	if err != nil {
		return nil, err
	}
	switch node.Operator {
	case "*":
		return e.element(operand, 0)
	case "&":
		return addressOf(operand)
	case "!":
		operand = addressAsNumber(operand)
	case "~":
		if slice, ok := operand.(c.Slice); ok && slice.Element.Name() == "bool" {
			return nil, errors.New("~ would make every bool true: write ! instead")
		}
	}
	return e.apply(operation{name: node.Operator, compute: func(n []vectors.Number) (vectors.Number, error) {
		return vectors.Unary(node.Operator, n[0])
	}}, operand)
}

func binaryOperation(operator string) operation {
	return operation{name: operator, compute: func(n []vectors.Number) (vectors.Number, error) {
		return vectors.Binary(operator, n[0], n[1])
	}}
}

func (e *evaluator) binary(node Binary) (types.Value, error) {
	if node.Operator == "&&" || node.Operator == "||" {
		return e.logical(node)
	}
	operands, err := e.operands(node.Left, node.Right)
	if err != nil {
		return nil, err
	}
	_, leftPoints := pointerIn(operands[0])
	_, rightPoints := pointerIn(operands[1])
	if (leftPoints || rightPoints) && !hasSlice(operands...) {
		return pointerArithmetic(node.Operator, operands[0], operands[1])
	}
	return e.apply(binaryOperation(node.Operator), operands...)
}

// scalarTruth fails for all but a scalar: vectors and slices do not short-circuit.
func scalarTruth(value types.Value) (holds, ok bool) {
	number, err := vectors.NumberOf(value)
	if err != nil || number.IsVector() {
		return false, false
	}
	return number.IsTrue(0), true
}

func (e *evaluator) logical(node Binary) (types.Value, error) {
	left, err := e.operand(node.Left)
	if err != nil {
		return nil, err
	}
	left = addressAsNumber(left)
	op := binaryOperation(node.Operator)
	if holds, isScalar := scalarTruth(left); isScalar && holds == (node.Operator == "||") {
		// The matter is decided, as in i < n && p[i]. The other side says only how many lanes there are.
		right, err := e.unevaluated(node.Right)
		if err != nil {
			right = left
		}
		if e.isUnevaluated || !hasSlice(right) { // only evaluating a slice tells its length
			return e.apply(op, left, addressAsNumber(right))
		}
	}
	right, err := e.operand(node.Right)
	if err != nil {
		return nil, err
	}
	return e.apply(op, left, addressAsNumber(right))
}

func (e *evaluator) conditional(node Conditional) (types.Value, error) {
	test, err := e.operand(node.If)
	if err != nil {
		return nil, err
	}
	test = addressAsNumber(test)
	holds, isScalar := scalarTruth(test)
	if !isScalar {
		sides, err := e.operands(node.Then, node.Else)
		if err != nil {
			return nil, err
		}
		return e.apply(operation{compute: choose}, test, sides[0], sides[1])
	}
	taken, other := node.Then, node.Else
	if !holds {
		taken, other = other, taken
	}
	chosen, err := e.evaluate(taken)
	if err != nil {
		return nil, err
	}
	if e.isUnevaluated {
		chosen = e.standIn(chosen)
	}
	if _, err := vectors.NumberOf(chosen); err != nil {
		return chosen, nil
	}
	unused, err := e.unevaluated(other)
	if err != nil {
		return nil, fmt.Errorf("the result's type depends on the side of ?: that is not taken: %w", err)
	}
	if _, isPointer := pointerIn(unused); isPointer { // the chosen one is NULL
		return chosen, nil
	}
	return e.apply(operation{compute: func(n []vectors.Number) (vectors.Number, error) {
		balanced, _, err := vectors.Balance(n[0], n[1])
		return balanced, err
	}}, chosen, unused)
}

// choose is ?: once all three are known.
func choose(n []vectors.Number) (vectors.Number, error) {
	if n[0].IsVector() {
		return vectors.Select(n[0], n[1], n[2])
	}
	yes, no, err := vectors.Balance(n[1], n[2])
	if n[0].IsTrue(0) {
		return yes, err
	}
	return no, err
}
