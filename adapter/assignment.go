package adapter

import (
	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

func assignmentFamily() family {
	return family{
		map[string]command{
			"setVariable":   handler(stopped, setVariable),
			"setExpression": handler(stopped, setExpression),
		},
		func(c *dap.Capabilities) {
			c.SupportsSetVariable = true
			c.SupportsSetExpression = true
		},
	}
}

func setVariable(r *request, arguments dap.SetVariableArguments) (any, error) {
	parent, err := r.stop.Container(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	r.query.Style = styleOf(arguments.Format)
	changed, err := parent.Set(r.query, arguments.Name, arguments.Value)
	if err != nil {
		return nil, err
	}
	return describeChange(r, debugger.Key{Parent: arguments.VariablesReference, Name: arguments.Name}, changed), nil
}

func setExpression(r *request, arguments dap.SetExpressionArguments) (any, error) {
	environment, err := r.stop.Environment(r.query, arguments.FrameId)
	if err != nil {
		return nil, err
	}
	r.query.Style = styleOf(arguments.Format)
	changed, err := environment.Assign(r.query, arguments.Expression, arguments.Value)
	if err != nil {
		return nil, err
	}
	return describeChange(r, debugger.Key{Frame: arguments.FrameId, Name: arguments.Expression}, changed), nil
}

// describeChange serves for both requests, whose responses have the same fields.
func describeChange(r *request, key debugger.Key, changed debugger.Variable) dap.SetVariableResponseBody {
	row := describeRow(r, key, changed)
	return dap.SetVariableResponseBody{
		Value:              row.Value,
		Type:               row.Type,
		VariablesReference: row.VariablesReference,
		IndexedVariables:   row.IndexedVariables,
		NamedVariables:     row.NamedVariables,
	}
}
