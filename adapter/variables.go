package adapter

import (
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

func variableFamily() family {
	return family{
		map[string]command{
			"variables":   handler(stopped, variables),
			"evaluate":    handler(stopped, evaluate),
			"completions": handler(stopped, completions),
		},
		func(c *dap.Capabilities) {
			c.SupportsEvaluateForHovers = true
			c.SupportsClipboardContext = true
			c.SupportsValueFormattingOptions = true
			c.SupportsCompletionsRequest = true
			c.CompletionTriggerCharacters = []string{".", ">"}
		},
	}
}

var filters = map[string]types.Filter{"": types.All, "indexed": types.Indexed, "named": types.Named}

func variables(r *request, arguments dap.VariablesArguments) (any, error) {
	parent, err := r.stop.Container(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	filter, ok := filters[arguments.Filter]
	if !ok {
		return nil, fmt.Errorf(`the filter must be "indexed" or "named", not %.40q`, arguments.Filter)
	}
	r.query.Style = styleOf(arguments.Format)
	children, err := parent.Variables(r.query, types.Page{Filter: filter, Start: int64(arguments.Start), Count: int64(arguments.Count)})
	if err != nil {
		return nil, err
	}
	rows := make([]dap.Variable, len(children))
	seen := map[string]int{}
	for i, child := range children {
		rows[i] = describeRow(r, debugger.Key{Parent: arguments.VariablesReference, Name: child.Name, Twin: seen[child.Name]}, child)
		seen[child.Name]++
	}
	return dap.VariablesResponseBody{Variables: rows}, nil
}

func styleOf(format *dap.ValueFormat) types.Style {
	return types.Style{Hex: format != nil && format.Hex}
}

func describeRow(r *request, key debugger.Key, row debugger.Variable) dap.Variable {
	described := dap.Variable{
		Name:               row.Name,
		Value:              row.Value,
		Type:               row.Type,
		EvaluateName:       row.Expression,
		MemoryReference:    memoryReference(row.Addr),
		VariablesReference: r.stop.Reference(key, row.Children),
		IndexedVariables:   row.Indexed,
		NamedVariables:     row.Named,
	}
	if len(row.Attributes) > 0 {
		described.PresentationHint = &dap.VariablePresentationHint{Attributes: row.Attributes}
	}
	return described
}

func evaluate(r *request, arguments dap.EvaluateArguments) (any, error) {
	environment, err := r.stop.Environment(r.query, arguments.FrameId)
	if err != nil {
		return nil, err
	}
	r.query.Style = styleOf(arguments.Format)
	result, err := environment.Evaluate(r.query, arguments.Expression, debugger.Purpose(arguments.Context))
	if err != nil {
		return nil, err
	}
	row := describeRow(r, debugger.Key{Frame: arguments.FrameId, Name: arguments.Expression}, result)
	return dap.EvaluateResponseBody{
		Result:             row.Value,
		Type:               row.Type,
		PresentationHint:   row.PresentationHint,
		VariablesReference: row.VariablesReference,
		MemoryReference:    row.MemoryReference,
		IndexedVariables:   row.IndexedVariables,
		NamedVariables:     row.NamedVariables,
	}, nil
}

// open evaluates an expression to a value that is read from memory.
func open(r *request, frameID int, expression string) (debugger.Container, error) {
	environment, err := r.stop.Environment(r.query, frameID)
	if err != nil {
		return nil, err
	}
	return environment.Open(r.query, expression)
}
