package engine

import (
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

// Variables gives all that an expression in the frame can name.
func (f Frame) Variables() (variables []types.Field) {
	for _, scope := range f.Scopes() {
		if scope.Qualifier == "" {
			variables = append(variables, scope.Variables...)
		} else {
			variables = append(variables, types.Field{Name: scope.Qualifier, Value: types.Group{Summary: scope.Name, Members: scope.Variables}})
		}
	}
	return variables
}

// holds evaluates a breakpoint's condition. One that cannot be evaluated holds, and the user is told why.
func (e *Engine) holds(b *Breakpoint, top Frame) bool {
	if b.Condition == "" || top.Scopes == nil {
		return true
	}
	result, err := top.Language(types.Inline{}, b.Condition, top.Variables())
	truth := true
	if err == nil {
		truth, err = expr.Truth(result.Value)
	}
	if err != nil {
		e.noticef("The condition %q cannot be evaluated: %v", b.Condition, err)
	}
	return truth || err != nil
}
