package adapter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

func variableFamily() family {
	return family{
		map[string]command{
			"variables":   handler(stopped, (*session).variables),
			"evaluate":    handler(stopped, (*session).evaluate),
			"completions": handler(stopped, (*session).completions),
		},
		func(c *dap.Capabilities) {
			c.SupportsEvaluateForHovers, c.SupportsClipboardContext, c.SupportsValueFormattingOptions = true, true, true
			c.SupportsCompletionsRequest, c.CompletionTriggerCharacters = true, []string{".", ">"}
		},
	}
}

// branch is a row with children.
type branch struct {
	frame int
	// A function, because a scope holds its variables' values, which an assignment makes stale.
	node func() types.Node
}

// nodeKey is a row's name under another row or, with no parent, directly under its frame.
type nodeKey struct {
	frame, parent int
	name          string
}

var filters = map[string]types.Filter{"": types.All, "indexed": types.Indexed, "named": types.Named}

func (s *session) branch(reference int) (branch, error) {
	node, ok := s.stop.nodes.get(reference)
	if !ok {
		return node, fmt.Errorf("there is no variable %d: a reference lasts only until the program resumes", reference)
	}
	return node, nil
}

func (s *session) variables(arguments dap.VariablesArguments) (any, error) {
	parent, err := s.branch(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	filter, ok := filters[arguments.Filter]
	if !ok {
		return nil, fmt.Errorf(`the filter must be "indexed" or "named", not %.40q`, arguments.Filter)
	}
	children, err := parent.node().Children(s.client.tree, types.Page{Filter: filter, Start: int64(arguments.Start), Count: int64(arguments.Count), Task: s.task})
	if err != nil {
		return nil, err
	}
	rows := make([]dap.Variable, len(children))
	for i, child := range children {
		key := nodeKey{parent.frame, arguments.VariablesReference, child.Name}
		rows[i] = s.row(key, child, styleOf(arguments.Format))
		if _, isGroup := child.Value.(types.Group); isGroup { // like a scope
			s.stop.nodes.add(key, branch{parent.frame, func() types.Node {
				current, _ := parent.node().Child(s.client.tree, child.Name)
				return current
			}})
		}
	}
	return dap.VariablesResponseBody{Variables: rows}, nil
}

func styleOf(format *dap.ValueFormat) types.Style {
	return types.Style{Hex: format != nil && format.Hex}
}

func (s *session) row(key nodeKey, node types.Node, style types.Style) dap.Variable {
	row := dap.Variable{
		Name: node.Name, Value: types.Summary(node.Value, style), Type: node.Value.TypeName(), EvaluateName: node.Expression(),
	}
	row.MemoryReference = memoryReference(node.Value)
	if node.Expandable() {
		row.VariablesReference = s.stop.nodes.add(key, branch{key.frame, func() types.Node { return node }})
		row.IndexedVariables, row.NamedVariables = node.Counts(s.client.tree)
	}
	return row
}

// widths gives the contexts with room for more than a row.
var widths = map[string]int{"repl": 2000, "clipboard": 100_000}

func (s *session) evaluate(arguments dap.EvaluateArguments) (any, error) {
	evaluate := s.evaluateIn
	if arguments.Context == "repl" {
		evaluate = s.execute
	}
	node, err := evaluate(arguments.FrameId, arguments.Expression)
	if err != nil {
		return nil, err
	}
	style := styleOf(arguments.Format)
	style.Width = widths[arguments.Context]
	row := s.row(nodeKey{frame: arguments.FrameId, name: arguments.Expression}, node, style)
	return dap.EvaluateResponseBody{
		Result: row.Value, Type: row.Type, VariablesReference: row.VariablesReference,
		MemoryReference: row.MemoryReference, IndexedVariables: row.IndexedVariables, NamedVariables: row.NamedVariables,
	}, nil
}

func (s *session) evaluateIn(frameID int, expression string) (types.Node, error) {
	result, err := s.resultIn(frameID, expression)
	return types.Root(expression, result.Path, result.Value), err
}

func (s *session) resultIn(frameID int, expression string) (expr.Result, error) {
	frame, err := s.frameOrInnermost(frameID)
	if err != nil {
		return expr.Result{}, err
	}
	if frame.Scopes == nil {
		return expr.Result{}, errors.New("this frame has no variables: select one in your compiled code")
	}
	return frame.Language(s.task, expression, frame.Variables())
}

// frameOrInnermost takes a missing id to mean the stopped thread's innermost frame with variables.
func (s *session) frameOrInnermost(id int) (engine.Frame, error) {
	if id != 0 {
		return s.frame(id)
	}
	stack, err := s.stackOf(s.stop.Thread)
	if i := slices.IndexFunc(stack, func(frame engine.Frame) bool { return frame.Scopes != nil }); i >= 0 {
		return stack[i], nil
	}
	return engine.Frame{}, err
}
