package adapter

import (
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

func assignmentFamily() family {
	return family{
		map[string]command{
			"setVariable":   handler(stopped, (*session).setVariable),
			"setExpression": handler(stopped, (*session).setExpression),
		},
		func(c *dap.Capabilities) { c.SupportsSetVariable, c.SupportsSetExpression = true, true },
	}
}

// assign evaluates a new value in a frame, stores it, and gives the row as it then is.
func (s *session) assign(frameID int, target types.Node, value string) (types.Node, error) {
	given, err := s.resultIn(frameID, value)
	if err == nil && given.ConvertFor != nil {
		given.Value, err = given.ConvertFor(target.Value)
	}
	if err == nil {
		target.Value, err = types.Assign(target.Value, given.Value)
	}
	if err != nil {
		return target, fmt.Errorf("cannot set %s: %w", target.Name, err)
	}
	return target, nil
}

func (s *session) setVariable(arguments dap.SetVariableArguments) (any, error) {
	parent, err := s.branch(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	if _, isDeferred := parent.node().Value.(types.Deferred); isDeferred { // which would be loaded again
		return nil, fmt.Errorf("cannot set %.80s: it is no variable of the program's", arguments.Name)
	}
	child, ok := parent.node().Child(s.client.tree, arguments.Name)
	if !ok {
		return nil, fmt.Errorf("there is no row named %.80q here", arguments.Name)
	}
	node, err := s.assign(parent.frame, child, arguments.Value)
	if err != nil {
		return nil, err
	}
	return dap.SetVariableResponseBody{Value: types.Summary(node.Value, styleOf(arguments.Format)), Type: node.Value.TypeName()}, nil
}

func (s *session) assignTo(frameID int, target, value string) (types.Node, error) {
	node, err := s.evaluateIn(frameID, target)
	if err != nil {
		return node, err
	}
	return s.assign(frameID, node, value)
}

func (s *session) setExpression(arguments dap.SetExpressionArguments) (any, error) {
	node, err := s.assignTo(arguments.FrameId, arguments.Expression, arguments.Value)
	if err != nil {
		return nil, err
	}
	return dap.SetExpressionResponseBody{Value: types.Summary(node.Value, styleOf(arguments.Format)), Type: node.Value.TypeName()}, nil
}

// execute is evaluateIn for the console, where an assignment is allowed too.
func (s *session) execute(frameID int, text string) (types.Node, error) {
	if target, value, ok := expr.SplitAssignment(text); ok {
		return s.assignTo(frameID, target, value)
	}
	return s.evaluateIn(frameID, text)
}
