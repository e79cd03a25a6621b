package debugpy

import (
	"errors"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/types"
)

// returnedTo is a frame to which a step has come out of compiled code. Its first local is that call's result.
type returnedTo struct {
	debugger.Environment
	result types.Field
}

func (f returnedTo) Scopes(q *debugger.Query) ([]debugger.Scope, error) {
	scopes, err := f.Environment.Scopes(q)
	for i, scope := range scopes {
		if scope.IsLocals {
			scopes[i].Container = withResult{scope.Container, f.result}
		}
	}
	return scopes, err
}

type withResult struct {
	debugger.Container
	result types.Field
}

func (c withResult) Variables(q *debugger.Query, page types.Page) ([]debugger.Variable, error) {
	rows, err := c.Container.Variables(q, page)
	return append([]debugger.Variable{inspect.Row(q, types.Root(c.result.Name, "", c.result.Value))}, rows...), err
}

func (c withResult) Set(q *debugger.Query, name, value string) (debugger.Variable, error) {
	if name == c.result.Name {
		return debugger.Variable{}, errors.New("a result cannot be set")
	}
	return c.Container.Set(q, name, value)
}
