// Package inspect is the debugger.Environment of variables that are read from memory, as package
// types describes them, and of a language of package expr.
package inspect

import (
	"fmt"
	"unicode/utf16"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

// Scope is a set of variables. An earlier scope's names hide a later one's.
type Scope struct {
	Name      string
	Variables []types.Field
	// Qualifier, if set, is what expressions name these variables as members of.
	Qualifier string
	Expensive bool
}

// Visible gives all that an expression can name.
func Visible(scopes []Scope) (variables []types.Field) {
	for _, scope := range scopes {
		if scope.Qualifier == "" {
			variables = append(variables, scope.Variables...)
			continue
		}
		members := types.Group{Summary: scope.Name, Members: scope.Variables}
		variables = append(variables, types.Field{Name: scope.Qualifier, Value: members})
	}
	return variables
}

// Frame is a call's variables.
type Frame struct {
	// read is called anew for each use: a scope holds its variables' values, which an assignment makes stale.
	read     func() []Scope
	language expr.Language
}

var (
	_ debugger.Environment = (*Frame)(nil)
	_ debugger.Evaluator   = (*Frame)(nil)
)

// NewFrame takes a function that reads the scopes. The first is Locals.
func NewFrame(scopes func() []Scope, language expr.Language) *Frame { return &Frame{scopes, language} }

// Scopes implements debugger.Environment.
func (f *Frame) Scopes(*debugger.Query) (scopes []debugger.Scope, err error) {
	for i, scope := range f.read() {
		root := func() types.Node {
			return types.Root(scope.Name, scope.Qualifier, types.Group{Members: f.read()[i].Variables})
		}
		scopes = append(scopes, debugger.Scope{Name: scope.Name, IsLocals: i == 0, Expensive: scope.Expensive, Container: newBranch(f, root)})
	}
	return scopes, nil
}

func (f *Frame) result(q *debugger.Query, expression string) (expr.Result, error) {
	return f.language(q, expression, Visible(f.read()))
}

func (f *Frame) node(q *debugger.Query, expression string) (types.Node, error) {
	result, err := f.result(q, expression)
	return types.Root(expression, result.Path, result.Value), err
}

// widths gives the purposes with room for more than a row.
var widths = map[debugger.Purpose]int{debugger.ForConsole: 2000, debugger.ForClipboard: 100_000}

// Width is how much of a result's text is shown, or 0 for a row's worth.
func Width(purpose debugger.Purpose) int { return widths[purpose] }

// Variables gives all that an expression can name.
func (f *Frame) Variables() []types.Field { return Visible(f.read()) }

// Evaluate implements debugger.Environment.
func (f *Frame) Evaluate(q *debugger.Query, expression string, purpose debugger.Purpose) (debugger.Variable, error) {
	q.Style.Width = widths[purpose]
	if purpose == debugger.ForConsole {
		target, value, isAssignment := expr.SplitAssignment(expression)
		if isAssignment {
			return f.Assign(q, target, value)
		}
	}
	result, err := f.result(q, expression)
	if err != nil {
		return debugger.Variable{}, err
	}
	row := rowOf(q, f, types.Root(expression, result.Path, result.Value))
	if result.Caveat != "" && purpose != debugger.ForClipboard {
		row.Value += "  (" + result.Caveat + ")"
	}
	return row, nil
}

// Assign implements debugger.Environment.
func (f *Frame) Assign(q *debugger.Query, target, value string) (debugger.Variable, error) {
	node, err := f.node(q, target)
	if err != nil {
		return debugger.Variable{}, err
	}
	return f.store(q, node, value)
}

// store evaluates a new value, writes it, and gives the row as it then is.
func (f *Frame) store(q *debugger.Query, target types.Node, value string) (debugger.Variable, error) {
	given, err := f.result(q, value)
	if err == nil && given.ConvertFor != nil {
		given.Value, err = given.ConvertFor(target.Value)
	}
	if err != nil {
		return debugger.Variable{}, fmt.Errorf("cannot set %s: %w", target.Name, err)
	}
	return f.write(q, target, given.Value)
}

// AssignValue is Assign for a value that has been worked out elsewhere.
func (f *Frame) AssignValue(q *debugger.Query, target string, value types.Value) (debugger.Variable, error) {
	node, err := f.node(q, target)
	if err != nil {
		return debugger.Variable{}, fmt.Errorf("cannot set %s: %w", target, err)
	}
	return f.write(q, node, value)
}

func (f *Frame) write(q *debugger.Query, target types.Node, value types.Value) (_ debugger.Variable, err error) {
	target.Value, err = types.Assign(target.Value, value)
	if err != nil {
		return debugger.Variable{}, fmt.Errorf("cannot set %s: %w", target.Name, err)
	}
	return rowOf(q, f, target), nil
}

// Complete implements debugger.Environment.
func (f *Frame) Complete(_ *debugger.Query, text string) (completions []debugger.Completion, err error) {
	words, typed := expr.Complete(f.language, text, Visible(f.read()))
	length := len(utf16.Encode([]rune(typed)))
	for _, word := range words {
		completions = append(completions, debugger.Completion{Label: word.Text, Kind: word.Kind, Length: length})
	}
	return completions, nil
}

// Open implements debugger.Environment.
func (f *Frame) Open(q *debugger.Query, expression string) (debugger.Container, error) {
	node, err := f.node(q, expression)
	if err != nil {
		return nil, err
	}
	return newBranch(f, func() types.Node { return node }), nil
}

// Holds implements debugger.Evaluator.
func (f *Frame) Holds(q *debugger.Query, condition string) (bool, error) {
	result, err := f.result(q, condition)
	if err != nil {
		return false, err
	}
	if result.Caveat != "" {
		q.Stop.Console().SayOnce(fmt.Sprintf("The condition %q follows NumPy's rules, and compiled code can give another answer.", condition))
	}
	return expr.Truth(result.Value)
}

// Text implements debugger.Evaluator.
func (f *Frame) Text(q *debugger.Query, expression string, width int) (string, error) {
	result, err := f.result(q, expression)
	if err != nil {
		return "", err
	}
	text := types.Printable(expr.Text(result.Value, width))
	if result.Caveat != "" {
		text += " (" + result.Caveat + ")"
	}
	return text, nil
}
