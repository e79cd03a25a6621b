package python

import (
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// NumPy's function for each operator.
var (
	unaryUfuncs  = map[string]string{"-": "negative", "+": "positive", "~": "invert", "abs()": "absolute"}
	binaryUfuncs = map[string]string{
		"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "//": "floor_divide", "%": "remainder", "**": "power",
		"&": "bitwise_and", "|": "bitwise_or", "^": "bitwise_xor", "<<": "left_shift", ">>": "right_shift",
		"<": "less", "<=": "less_equal", "==": "equal", "!=": "not_equal", ">=": "greater_equal", ">": "greater",
	}
)

func (e *evaluator) unary(node syntax.Unary) (types.Value, error) {
	operand, err := e.operand(node.Operand)
	if err != nil {
		return nil, err
	}
	if node.Operator == "not" {
		holds, err := truth(operand)
		return numba.NewBool(!holds), err
	}
	return e.applyUnary(node.Operator, operand)
}

func (e *evaluator) applyUnary(operator string, operand types.Value) (types.Value, error) {
	if isNumPys(operand) {
		return e.ufunc(unaryUfuncs[operator], operand)
	}
	return scalarUnary(operator, operand)
}

func (e *evaluator) binary(node syntax.Binary) (types.Value, error) {
	operands, err := e.operands(node.Left, node.Right)
	if err != nil {
		return nil, err
	}
	a, b := operands[0], operands[1]
	return e.operate(node.Operator, a, b, func() (types.Value, error) { return e.applyBinary(node.Operator, a, b) })
}

func (e *evaluator) applyBinary(operator string, a, b types.Value) (types.Value, error) {
	switch {
	case isPythonNumber(a) && isPythonNumber(b):
		return scalarBinary(operator, a, b)
	case isNumPys(a) && isArrayLike(b) || isNumPys(b) && isArrayLike(a):
		return e.ufunc(binaryUfuncs[operator], a, b)
	}
	return nil, unsupported(operator, a, b)
}
