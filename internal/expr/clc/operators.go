package clc

import (
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

func unary(operator string, operand types.Value) (types.Value, error) {
	switch pointer, isPointer := pointerIn(operand); {
	case operator == "*":
		return index(operand, 0)
	case operator == "&":
		return addressOf(operand)
	case operator == "!" && isPointer:
		operand = vectors.Integer(vectors.ULong, pointer.Addr).Value()
	}
	return arithmetic(func(n []vectors.Number) (vectors.Number, error) { return vectors.Unary(operator, n[0]) })([]types.Value{operand})
}

func binary(operator string, left, right node) node {
	both := func(operands []types.Value) (types.Value, error) {
		if result, handled, err := pointerArithmetic(operator, operands[0], operands[1]); handled {
			return result, err
		}
		return arithmetic(func(n []vectors.Number) (vectors.Number, error) { return vectors.Binary(operator, n[0], n[1]) })(operands)
	}
	if operator != "&&" && operator != "||" {
		return apply(both, left, right)
	}
	return apply(func(operands []types.Value) (types.Value, error) {
		first, err := numberOrAddress(operands[0])
		if err != nil {
			return nil, err
		}
		second, err := right()
		var number vectors.Number
		if err == nil {
			number, err = numberOrAddress(second)
		}
		// A scalar that decides the matter makes the other side's error no matter, as in i < n && p[i].
		if err != nil && !first.IsVector() && first.IsTrue(0) == (operator == "||") {
			number, err = first, nil
		}
		if err != nil {
			return nil, err
		}
		return both([]types.Value{first.Value(), number.Value()})
	}, left)
}

func choose(condition, yes, no node) node {
	return apply(func(operands []types.Value) (types.Value, error) {
		test, err := numberOrAddress(operands[0])
		if err != nil {
			return nil, err
		}
		if test.IsVector() {
			return apply(arithmetic(func(n []vectors.Number) (vectors.Number, error) { return vectors.Select(test, n[0], n[1]) }), yes, no)()
		}
		taken, other := yes, no
		if !test.IsTrue(0) {
			taken, other = no, yes
		}
		chosen, err := taken()
		if err != nil {
			return nil, err
		}
		// The side not taken lends only its type, if it has one.
		unused, err := other()
		if _, notNumber := vectors.NumberOf(chosen); err != nil || notNumber != nil {
			return chosen, nil
		}
		return arithmetic(func(n []vectors.Number) (vectors.Number, error) {
			balanced, _, err := vectors.Balance(n[0], n[1])
			return balanced, err
		})([]types.Value{chosen, unused})
	}, condition)
}
