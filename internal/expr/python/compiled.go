package python

import (
	"math"
	"math/big"

	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// Numba types single numbers by rules of its own: see its core/typing/builtins.py. Where those give another
// answer than NumPy's, a watch would contradict the line that it stands beside. So each operator on two numbers is
// worked out both ways, and if any differs, the whole expression is evaluated again as compiled code would.

var (
	uint64Type  = types.DType{Kind: types.KindUnsigned, Size: 8}
	float32Type = types.DType{Kind: types.KindFloat, Size: 4}
)

// operate applies an operator by the rules in force. usual applies NumPy's and Python's.
func (e *evaluator) operate(operator string, a, b types.Value, usual func() (types.Value, error)) (types.Value, error) {
	result, err := usual()
	theirs, differs := e.asCompiled(operator, a, b)
	if !differs {
		return result, err
	}
	if e.followsNumba {
		return theirs, nil
	}
	e.mayDiffer = e.mayDiffer || err == nil && (show(result) != show(theirs) || result.TypeName() != theirs.TypeName())
	return result, err
}

// asCompiled gives what Numba computes, if the operands are real numbers that its rules may treat otherwise.
func (e *evaluator) asCompiled(operator string, a, b types.Value) (_ types.Value, ok bool) {
	left, isNumber := dtypeOf(a)
	right, isOtherNumber := dtypeOf(b)
	_, isLarge := a.(largeInt)
	_, isOtherLarge := b.(largeInt)
	if binaryUfuncs[operator] == "" || !isNumber || !isOtherNumber || isLarge || isOtherLarge || isComplex(a) || isComplex(b) {
		return nil, false
	}
	areIntegers := left.Kind != types.KindFloat && right.Kind != types.KindFloat
	isMixed := left == uint64Type && right.Kind == types.KindSigned || right == uint64Type && left.Kind == types.KindSigned
	_, isComparison := comparisons[operator]
	switch {
	case !areIntegers && commonFloat(left, right) == float32Type:
		return nil, false
	case !areIntegers || operator == "/" || isComparison && isMixed:
		return e.inFloat64(operator, a, b)
	case isComparison:
		return nil, false
	}
	isUnsigned := left.Kind == types.KindUnsigned && right.Kind == types.KindUnsigned
	switch operator {
	case "&", "|", "^":
		if left == ndarray.Bool && right == ndarray.Bool {
			return nil, false
		}
	case "<<", ">>":
		isUnsigned = left.Kind == types.KindUnsigned
	case "**":
		// Such a power goes through a float, or not, as the exponent is a constant or not.
		base, _ := integerIn(a)
		exponent, _ := integerIn(b)
		if exponent.Sign() < 0 || exponent.BitLen() > 6 && base.BitLen() > 1 {
			e.isUncertain = true
			return nil, false
		}
	}
	return inMachineIntegers(operator, a, b, isUnsigned)
}

var comparisons = map[string]struct{}{"<": {}, "<=": {}, "==": {}, "!=": {}, ">=": {}, ">": {}}

// commonFloat is float32 only if that holds both operands exactly.
func commonFloat(left, right types.DType) types.DType {
	fits := func(d types.DType) bool { return d == float32Type || d.Kind != types.KindFloat && d.Size <= 2 }
	if fits(left) && fits(right) {
		return float32Type
	}
	return ndarray.Float64
}

func (e *evaluator) inFloat64(operator string, a, b types.Value) (types.Value, bool) {
	x, _ := numba.AsComplex(plain(a))
	y, _ := numba.AsComplex(plain(b))
	a, b = newFloat(real(x)), newFloat(real(y))
	if _, isComparison := comparisons[operator]; isComparison {
		holds, err := e.compareObjects(operator, a, b)
		return numba.NewBool(holds), err == nil
	}
	result, err := scalarBinary(operator, a, b)
	return result, err == nil && !isComplex(result)
}

// inMachineIntegers widens both operands to 64 bits, and lets the result wrap.
func inMachineIntegers(operator string, a, b types.Value, isUnsigned bool) (types.Value, bool) {
	wrap := func(n *big.Int) types.Int {
		bits := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		if isUnsigned {
			return types.IntType{Layout: types.Layout{Label: "uint64", Bytes: 8}}.FromBits(bits, 64)
		}
		return types.NewInt("int64", int64(bits))
	}
	x, _ := integerIn(a)
	y, _ := integerIn(b)
	if (operator == "<<" || operator == ">>") && y.BitLen() > 6 { // which is undefined
		return nil, false
	}
	left, _ := newInt(numba.BigInt(wrap(x)))
	right, _ := newInt(numba.BigInt(wrap(y)))
	exact, err := scalarBinary(operator, left, right)
	n, isInteger := integerIn(exact)
	if err != nil || !isInteger {
		return nil, false
	}
	return wrap(n), true
}

// caveat says what compiled code gives for an expression, if that is not the value that it has here.
func (e *evaluator) caveat(root syntax.Node, value types.Value) string {
	ours, isNumber := numba.AsComplex(value)
	switch {
	case !isNumber || !e.mayDiffer && !e.isUncertain:
		return ""
	case e.isUncertain:
		return "compiled code may give another value"
	}
	other, err := (&evaluator{Scanner: e.Scanner, variables: e.variables, followsNumba: true}).operand(root)
	other = plain(other)
	theirs, isNumber := numba.AsComplex(other)
	if err != nil || !isNumber || show(other) == show(value) {
		return ""
	}
	// A float32's last digits are no contradiction.
	const rounding = 1e-5
	_, isFloat := value.(types.Float)
	if isFloat && math.Abs(real(ours-theirs)) <= rounding*math.Abs(real(theirs)) {
		return ""
	}
	return "compiled code gives " + show(other)
}
