package clc

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// Arithmetic describes a type that is a scalar, with one lane, or a vector.
func Arithmetic(t types.Type) (scalar vectors.Scalar, lanes int, ok bool) {
	switch t.(type) {
	case nil, c.Pointer, c.Unsized, c.BitField: // a reference or a bit field reads as a number, but is not laid out as one
		return scalar, 0, false
	}
	number, err := vectors.NumberOf(zeroOf(t))
	if err != nil {
		return scalar, 0, false
	}
	if integer, ok := t.(c.Int); ok && integer.Bytes == 1 && integer.Names[1] == "true" { // bool by another name
		return vectors.Bool, 1, true
	}
	_, ok = vectors.Of(number.Class, number.Size, 2)
	return number.Scalar, len(number.Lanes), ok
}

func (e *evaluator) cast(node Cast) (types.Value, error) {
	value, err := e.operand(node.Operand)
	switch {
	case node.To == nil:
		return nil, errors.New("void has no values")
	case err != nil && e.isUnevaluated:
		return zeroOf(node.To), nil
	case err != nil:
		return nil, err
	}
	if to, ok := node.To.(c.Pointer); ok {
		return castPointer(to, value)
	}
	if pointer, ok := pointerIn(value); ok {
		value = vectors.Integer(vectors.ULong, pointer.Addr).Value()
	}
	return e.join(node.To, value)
}

func (e *evaluator) vectorLiteral(node VectorLiteral) (types.Value, error) {
	parts, err := e.operands(node.Parts...)
	if err != nil {
		return nil, err
	}
	return e.join(node.Type, parts...)
}

// join converts one number to a type, or makes a vector of several.
func (e *evaluator) join(to types.Type, parts ...types.Value) (types.Value, error) {
	scalar, lanes, ok := Arithmetic(to)
	if !ok {
		return nil, fmt.Errorf("nothing can be converted to %s: cast a pointer instead", to.Name())
	}
	return e.apply(operation{result: to, compute: func(n []vectors.Number) (vectors.Number, error) {
		return vectors.Join(scalar, lanes, n)
	}}, parts...)
}

// convertFor is the conversion in an assignment. A bare (1, 2, 3) is a vector here: it is how one is shown.
func (e *evaluator) convertFor(target types.Value, root Node, value types.Value) (types.Value, error) {
	parts := []types.Value{value}
	if list, ok := root.(Comma); ok {
		var err error
		if parts, err = e.operands(list.Operands...); err != nil {
			return nil, err
		}
	}
	if pointer, ok := pointerIn(value); ok {
		parts = []types.Value{vectors.Integer(vectors.ULong, pointer.Addr).Value()}
	}
	if vector, ok := target.(vectors.Vector); ok { // it may include a 3-vector's padding, which cannot be read
		return e.join(vector.Type, parts...)
	}
	old, err := vectors.NumberOf(target)
	if err != nil {
		return nil, err
	}
	return e.join(old.Type(1), parts...)
}

func castPointer(to c.Pointer, value types.Value) (types.Value, error) {
	from, ok := pointerIn(value)
	if !ok {
		return nil, fmt.Errorf("only a pointer can be cast to a pointer, not %s", describe(value))
	}
	return to.Value(from.Memory, from.Addr), nil
}
