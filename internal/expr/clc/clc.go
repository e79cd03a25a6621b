// Package clc evaluates expressions in kernel and C frames, by the rules of OpenCL C.
package clc

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// node is a parsed expression. It is a function so that && and ?: can leave one unevaluated.
type node func() (types.Value, error)

// Evaluate is an expr.Language. Besides C it has p[2:10] and p,100, which view a pointer as an array.
func Evaluate(_ types.Task, text string, variables []types.Field) (expr.Result, error) {
	tokens, err := expr.Scan(text)
	if err != nil {
		return expr.Result{}, err
	}
	p := &parser{Tokens: tokens, variables: variables}
	root := p.view()
	if p.err == nil && tokens.Next.Kind != expr.End {
		p.err = tokens.Unexpected()
	}
	if p.err != nil {
		return expr.Result{Members: ownWords}, p.err
	}
	value, err := root()
	path := strings.TrimSpace(text)
	if strings.ContainsFunc(path, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.[]", r)
	}) {
		path = "(" + path + ")"
	}
	return expr.Result{
		Value: value, Path: path,
		ConvertFor: func(target types.Value) (types.Value, error) { return convertFor(target, value) },
		Members:    func(operator string) []expr.Word { return membersOf(value, operator) },
	}, err
}

// bareList is (1, 2, 3). It has no type until it is assigned: it is how a vector is shown.
type bareList []vectors.Number

func (bareList) TypeName() string { return "a list with no type" }

func (bareList) Format(line *types.Line) {
	types.Unavailable{Reason: "a vector literal needs its type, as in (float2)(1, 2)"}.Format(line)
}

// convertFor is the conversion in an assignment.
func convertFor(target, value types.Value) (types.Value, error) {
	var scalar vectors.Scalar
	lanes := 1
	if vector, ok := target.(vectors.Vector); ok {
		scalar, lanes = vectors.ScalarOf(vector.Type.Element), vector.Type.Lanes
	} else if old, err := vectors.NumberOf(target); err == nil {
		scalar = old.Scalar
	} else {
		return nil, err
	}
	return cast(typeName{scalar: scalar, lanes: lanes}, value)
}

func cast(to typeName, value types.Value) (types.Value, error) {
	if to.pointers > 0 {
		return castPointer(to, value)
	}
	parts, isList := value.(bareList)
	if !isList {
		number, err := numberOrAddress(value)
		if err != nil {
			return nil, err
		}
		parts = bareList{number}
	}
	if to.isVoid {
		return nil, errors.New("void has no values")
	}
	result, err := vectors.Join(to.scalar, to.lanes, parts)
	if err != nil {
		return nil, err
	}
	return to.layout().At(result.Memory(), 0), nil
}

// apply evaluates some nodes, and then a function of their values.
func apply(compute func(operands []types.Value) (types.Value, error), nodes ...node) node {
	return func() (types.Value, error) {
		operands := make([]types.Value, len(nodes))
		for i, operand := range nodes {
			value, err := operand()
			if err == nil {
				err = expr.Available(value)
			}
			if err != nil {
				return nil, err
			}
			operands[i] = value
		}
		return compute(operands)
	}
}

// arithmetic is a function of values, made from one of numbers.
func arithmetic(compute func([]vectors.Number) (vectors.Number, error)) func([]types.Value) (types.Value, error) {
	return func(operands []types.Value) (_ types.Value, err error) {
		numbers := make([]vectors.Number, len(operands))
		for i, operand := range operands {
			if numbers[i], err = vectors.NumberOf(operand); err != nil {
				return nil, err
			}
		}
		result, err := compute(numbers)
		if err != nil {
			return nil, err
		}
		return result.Value(), nil
	}
}

func constant(value types.Value) node { return func() (types.Value, error) { return value, nil } }

func failure(format string, args ...any) node {
	return func() (types.Value, error) { return nil, fmt.Errorf(format, args...) }
}
