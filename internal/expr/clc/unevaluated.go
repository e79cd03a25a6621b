package clc

import (
	"errors"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// The operand of sizeof, and the side of ?: && or || that is not taken, lend only their types.

// zeros is a Memory in which a value of any type can stand.
type zeros struct{}

func (zeros) ReadMemory(buf []byte, _ uint64) error {
	clear(buf)
	return nil
}

// zeroOf lies high enough for & to apply to it.
func zeroOf(t types.Type) types.Value { return t.At(zeros{}, lowestAddress) }

// unevaluated gives some value of an expression's type. It scans nothing, calls nothing and checks no index.
func (e *evaluator) unevaluated(node Node) (types.Value, error) {
	was := e.isUnevaluated
	e.isUnevaluated = true
	defer func() { e.isUnevaluated = was }()
	return e.operand(node)
}

// standIn replaces an unavailable value, if the name of its type can be read.
func (e *evaluator) standIn(value types.Value) types.Value {
	missing, ok := value.(types.Unavailable)
	if !ok {
		return value
	}
	tree, err := Parse("sizeof("+missing.Type+")", e.program, func(string) bool { return false })
	if measure, ok := tree.Root.(Measure); ok && err == nil && measure.Type != nil {
		return zeroOf(measure.Type)
	}
	return value
}

// isUndefined recognises an error of the values, such as a division by zero. The result still has its type.
func isUndefined(err error) bool {
	var undefined vectors.Undefined
	return errors.As(err, &undefined)
}

func (e *evaluator) measure(node Measure) (types.Value, error) {
	layout := node.Type
	if node.Operand != nil {
		value, err := e.unevaluated(node.Operand)
		if err != nil {
			return nil, err
		}
		layout, _ = locate(value)
		if slice, ok := value.(c.Slice); ok {
			layout = c.ArrayOf(slice.Element, slice.Len())
		}
	}
	if _, isOpaque := layout.(types.Opaque); layout == nil || isOpaque && layout.Size() == 0 {
		return nil, errors.New("its size is not known")
	}
	if node.Operator == "sizeof" {
		return sizeValue(layout.Size()), nil
	}
	step := uint64(1)
	if vector, ok := layout.(vectors.Type); ok {
		step = vector.Size() / vector.Element.Size()
	}
	return vectors.Integer(vectors.Int, step).Value(), nil
}

func sizeValue(size uint64) types.Value {
	layout, _ := builtinType("size_t")
	return layout.At(vectors.Integer(vectors.ULong, size).Memory(), 0)
}
