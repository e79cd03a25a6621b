package debugpy

import (
	"errors"
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

// frame is an interpreted call, whose variables and console are debugpy's.
type frame struct {
	suspension *suspension
	id         int // debugpy's
}

var _ debugger.Environment = frame{}

func newFrame(s *suspension, id int) debugger.Environment { return frame{s, id} }

func formatOf(q *debugger.Query) *dap.ValueFormat {
	if !q.Style.Hex {
		return nil
	}
	return &dap.ValueFormat{Hex: true}
}

func (f frame) Scopes(q *debugger.Query) (scopes []debugger.Scope, err error) {
	var body dap.ScopesResponseBody
	if err := f.suspension.read(q, "scopes", dap.ScopesArguments{FrameId: f.id}, &body); err != nil {
		return nil, err
	}
	for _, scope := range body.Scopes {
		scopes = append(scopes, debugger.Scope{
			Name:      scope.Name,
			IsLocals:  scope.PresentationHint == "locals",
			Expensive: scope.Expensive,
			Container: container{frame: f, reference: scope.VariablesReference},
		})
	}
	return scopes, nil
}

func (f frame) Evaluate(q *debugger.Query, expression string, purpose debugger.Purpose) (debugger.Variable, error) {
	if purpose == debugger.ForReport {
		return f.report(q, expression)
	}
	ask := f.suspension.change
	if purpose == debugger.ForWatch || purpose == debugger.ForHover {
		ask = f.suspension.read
	}
	var body struct {
		dap.Variable
		Result string `json:"result"`
	}
	arguments := dap.EvaluateArguments{Expression: expression, FrameId: f.id, Context: string(purpose), Format: formatOf(q)}
	if err := ask(q, "evaluate", arguments, &body); err != nil {
		return debugger.Variable{}, err
	}
	row := f.rowOf(body.Variable)
	row.Value = body.Result // whole, unlike a row's
	return row, nil
}

// report is a watch, unless that is no expression.
func (f frame) report(q *debugger.Query, text string) (debugger.Variable, error) {
	row, err := f.Evaluate(q, text, debugger.ForWatch)
	if err != nil && strings.HasPrefix(err.Error(), "SyntaxError") {
		row, err = f.Evaluate(q, text, debugger.ForConsole)
		if err != nil {
			err = lastLine(err)
		}
	}
	return row, err
}

func (f frame) Assign(q *debugger.Query, target, value string) (debugger.Variable, error) {
	var body dap.Variable
	arguments := dap.SetExpressionArguments{Expression: target, Value: value, FrameId: f.id, Format: formatOf(q)}
	err := f.suspension.change(q, "setExpression", arguments, &body)
	return f.rowIfAnswered(&body, err)
}

func (f frame) Complete(q *debugger.Query, text string) (completions []debugger.Completion, err error) {
	lines := strings.Split(text, "\n")
	last := lines[len(lines)-1]
	var body dap.CompletionsResponseBody
	// debugpy counts a column in characters, and looks only at the cursor's line.
	arguments := dap.CompletionsArguments{FrameId: f.id, Text: last, Column: len([]rune(last)) + 1}
	if err := f.suspension.change(q, "completions", arguments, &body); err != nil {
		return nil, err
	}
	for _, item := range body.Targets {
		typed := []rune(last)
		typed = typed[max(len(typed)-max(item.Length, 0), 0):]
		completions = append(completions, debugger.Completion{Label: item.Label, Kind: string(item.Type), Length: len(utf16.Encode(typed))})
	}
	return completions, nil
}

// Open works only for arrays.
func (f frame) Open(q *debugger.Query, expression string) (debugger.Container, error) {
	arrays := func(task types.Task, expression string, _ []types.Field) (expr.Result, error) {
		array, err := f.suspension.array(task.(*debugger.Query), f.id, expression) // package inspect passes the query on
		return expr.Result{Value: array, Path: "(" + expression + ")"}, err
	}
	return inspect.NewFrame(func() []inspect.Scope { return nil }, arrays).Open(q, expression)
}

// rowIfAnswered leaves alone a body that a cancelled call did not fill in.
func (f frame) rowIfAnswered(body *dap.Variable, err error) (debugger.Variable, error) {
	if err != nil {
		return debugger.Variable{}, err
	}
	return f.rowOf(*body), nil
}

func (f frame) rowOf(theirs dap.Variable) debugger.Variable {
	row := debugger.Variable{Name: theirs.Name, Value: oneShortLine(theirs.Value), Type: theirs.Type, Expression: theirs.EvaluateName}
	if theirs.PresentationHint != nil {
		row.Attributes = theirs.PresentationHint.Attributes
	}
	if theirs.VariablesReference > 0 {
		row.Children = container{frame: f, reference: theirs.VariablesReference, expression: theirs.EvaluateName}
	}
	return row
}

func oneShortLine(value string) string {
	lines := strings.Split(value, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return types.Summary(types.Text{Text: strings.Join(lines, " ")}, types.Style{})
}

// container is one of debugpy's scopes, or rows with children.
type container struct {
	frame      frame
	reference  int    // debugpy's
	expression string // if it has one
}

var _ debugger.Container = container{}

// Variables takes no note of the page: no counts are declared, so a client asks for all the rows.
func (c container) Variables(q *debugger.Query, _ types.Page) ([]debugger.Variable, error) {
	var body dap.VariablesResponseBody
	arguments := dap.VariablesArguments{VariablesReference: c.reference, Format: formatOf(q)}
	if err := c.frame.suspension.read(q, "variables", arguments, &body); err != nil {
		return nil, err
	}
	rows := make([]debugger.Variable, len(body.Variables))
	for i, theirs := range body.Variables {
		rows[i] = c.frame.rowOf(theirs)
	}
	return rows, nil
}

func (c container) Set(q *debugger.Query, name, value string) (debugger.Variable, error) {
	var body dap.Variable
	arguments := dap.SetVariableArguments{VariablesReference: c.reference, Name: name, Value: value, Format: formatOf(q)}
	err := c.frame.suspension.change(q, "setVariable", arguments, &body)
	return c.frame.rowIfAnswered(&body, err)
}

var errNotInMemory = errors.New("this row is known only to the interpreter")

func (c container) Node(q *debugger.Query) (types.Node, error) {
	if c.expression == "" {
		return types.Node{}, errNotInMemory
	}
	opened, err := c.frame.Open(q, c.expression)
	if err != nil {
		return types.Node{}, err
	}
	return opened.Node(q)
}

func (container) Child(*debugger.Query, string) (types.Node, error) {
	return types.Node{}, errNotInMemory
}
