// Package expr holds what the expression languages share. Packages python and clc are the languages.
//
// Expressions are evaluated here, from memory: they never run the debuggee's code.
package expr

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/numba"
)

// The limits on an expression.
const (
	MaxLength = 64 << 10
	MaxDepth  = 200
)

// Result is an expression's value.
type Result struct {
	Value types.Value
	// Path is the expression in a form that a member access or an index can follow.
	Path string
	// Caveat, if set, is shown beside the value, which the program's own code would not have got.
	Caveat string
	// ConvertFor, if set, gives the value as the language would assign it to another.
	ConvertFor func(target types.Value) (types.Value, error)
	// Members lists what can follow the value after an operator such as ".". For the empty expression,
	// which is otherwise an error, it lists the language's own names.
	Members func(operator string) []Word
}

// Language evaluates an expression over the variables in scope.
type Language func(task types.Task, text string, variables []types.Field) (Result, error)

// Available gives the reason why an operand has no value to work on, if that is so.
func Available(operand types.Value) error {
	if missing, ok := operand.(types.Unavailable); ok {
		return errors.New("unavailable: " + missing.Reason)
	}
	return nil
}

// Truth says whether a condition holds.
func Truth(value types.Value) (bool, error) {
	if _, isSlice := value.(c.Slice); isSlice {
		return false, errors.New("a condition must be a number, not a slice: add .any() or .all()")
	}
	if pointer, ok := value.(c.Pointing); ok {
		return pointer.Pointer().Addr != 0, nil
	}
	if truth, isPythons, err := numba.Truth(value); isPythons {
		return truth, err
	}
	if err := Available(value); err != nil {
		return false, err
	}
	return false, fmt.Errorf("a condition must be a number, not %s", value.TypeName())
}

// Text writes a value as a program would print it: a string has no quotes.
func Text(value types.Value, width int) string { return numba.Str(value, width) }

// AsIndex converts an operand to an index.
func AsIndex(operand types.Value) (int64, error) {
	if err := Available(operand); err != nil {
		return 0, err
	}
	integer, ok := operand.(types.Integer)
	if !ok {
		return 0, fmt.Errorf("an index must be an integer, not %s", operand.TypeName())
	}
	i, ok := integer.Int64()
	if !ok {
		return 0, errors.New("the index is too large")
	}
	return i, nil
}
