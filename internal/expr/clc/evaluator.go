package clc

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/stats"
)

type evaluator struct {
	scanner   *stats.Scanner
	program   Program
	variables []types.Field
	// isUnevaluated is set within a part that C does not evaluate, of which only the type is wanted.
	isUnevaluated bool
	// results has what each of the program's functions last gave, which is all that tells its type.
	results map[string]types.Value
	// While folding, metProgram records that a variable or one of the program's functions was wanted.
	isFolding, metProgram bool
}

// evaluate may give an unavailable value, which is a result but cannot be an operand.
func (e *evaluator) evaluate(node Node) (types.Value, error) {
	switch node := node.(type) {
	case Literal:
		return node.Value, nil
	case Name:
		return e.variable(node.Name)
	case Unary:
		return e.unary(node)
	case Binary:
		return e.binary(node)
	case Conditional:
		return e.conditional(node)
	case Comma:
		return e.comma(node)
	case Cast:
		return e.cast(node)
	case VectorLiteral:
		return e.vectorLiteral(node)
	case Measure:
		return e.measure(node)
	case Member:
		return e.member(node)
	case Index:
		return e.index(node)
	case Slice:
		return e.slice(node)
	case Call:
		return e.call(node)
	case Reduction:
		return e.reduction(node)
	}
	return nil, errors.New("the expression is incomplete")
}

func (e *evaluator) operand(node Node) (types.Value, error) {
	value, err := e.evaluate(node)
	if err != nil {
		return nil, err
	}
	if e.isUnevaluated {
		value = e.standIn(value)
	}
	return value, expr.Available(value)
}

func (e *evaluator) operands(nodes ...Node) (values []types.Value, err error) {
	values = make([]types.Value, len(nodes))
	for i, node := range nodes {
		if values[i], err = e.operand(node); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (e *evaluator) variable(name string) (types.Value, error) {
	e.metProgram = true
	value, ok := types.Lookup(e.variables, name)
	if !ok {
		return nil, fmt.Errorf("no variable named %s is in scope", name)
	}
	return value, nil
}

func (e *evaluator) comma(node Comma) (types.Value, error) {
	values, err := e.operands(node.Operands...)
	if err != nil {
		return nil, err
	}
	if _, isPointer := pointerIn(values[0]); !isPointer || len(values) != 2 {
		return values[len(values)-1], nil
	}
	length, err := expr.AsIndex(values[1])
	if err != nil {
		return nil, err
	}
	return e.sliceOf(values[0], nil, &length, 1)
}
