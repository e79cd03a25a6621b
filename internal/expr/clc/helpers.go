package clc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// callOwn calls one of the program's functions.
func (e *evaluator) callOwn(name string, function Function, arguments []types.Value) (types.Value, error) {
	e.metProgram = true
	if e.isUnevaluated || e.isFolding { // the expression may be guarding against just this call
		if earlier := e.results[name]; earlier != nil {
			return earlier, nil
		}
		return nil, errors.New("its type is not known without calling it: put a cast before it")
	}
	if err := checkCount(arguments, len(function.Parameters)); err != nil {
		return nil, err
	}
	passed := make([][]byte, len(arguments))
	for i, argument := range arguments {
		var err error
		if passed[i], err = pass(argument, function.Parameters[i]); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	result, err := function.Call(e.scanner.Task, passed)
	switch {
	case err != nil:
		return nil, err
	case result == nil:
		return nil, errors.New("it returns nothing")
	case e.results == nil:
		e.results = map[string]types.Value{}
	}
	e.results[name] = result
	return result, nil
}

// pass converts an argument as an assignment to its parameter would.
func pass(argument types.Value, parameter types.Type) ([]byte, error) {
	mismatch := fmt.Errorf("%s cannot be passed as %s", describe(argument), parameter.Name())
	switch parameter := parameter.(type) {
	case c.Pointer:
		addr, ok := addressFor(parameter, argument)
		if !ok {
			return nil, mismatch
		}
		return binary.LittleEndian.AppendUint64(nil, addr), nil
	case c.Struct:
		layout, place := locate(argument)
		if layout == nil || !areAlike(layout, parameter) {
			return nil, mismatch
		}
		data := make([]byte, parameter.Size())
		return data, place.Memory.ReadMemory(data, place.Addr)
	}
	scalar, lanes, ok := Arithmetic(parameter)
	number, err := vectors.NumberOf(argument)
	if !ok || err != nil {
		return nil, mismatch
	}
	if number, err = number.Cast(scalar, lanes); err != nil {
		return nil, err
	}
	data := make([]byte, parameter.Size())
	copy(data, number.Bytes())
	return data, nil
}

// addressFor takes a pointer to the right type, one to or for void, or NULL.
func addressFor(parameter c.Pointer, argument types.Value) (uint64, bool) {
	pointer, isPointer := pointerIn(argument)
	if !isPointer {
		integer, ok := argument.(interface{ AsInt() types.Int })
		return 0, ok && integer.AsInt().Bits == 0
	}
	from, to := pointer.Type.Target(), parameter.Target()
	return pointer.Addr, from == nil || to == nil || areAlike(from, to)
}

// areAlike compares layouts, since one type can have many names.
func areAlike(a, b types.Type) bool {
	first, isStruct := a.(c.Struct)
	second, isOtherStruct := b.(c.Struct)
	if isStruct || isOtherStruct {
		return isStruct == isOtherStruct && a.Size() == b.Size() && slices.EqualFunc(first.Members, second.Members, func(x, y c.Member) bool {
			return x.Name == y.Name && x.Offset == y.Offset
		})
	}
	scalar, _, _ := Arithmetic(a)
	other, _, _ := Arithmetic(b)
	return a.Size() == b.Size() && scalar.Size == other.Size && (scalar.Class == vectors.Floating) == (other.Class == vectors.Floating)
}
