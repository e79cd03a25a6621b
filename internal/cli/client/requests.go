package client

import (
	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/source"
)

// Profile is an editor's way of using the protocol.
type Profile struct {
	ID string
	// Pages means that it asks for long sequences a page at a time.
	Pages bool
	// SortsRows means that it shows a variable's children in the order of their names.
	SortsRows bool
}

// The profiles.
var (
	Headless = Profile{ID: "dap-numba", Pages: true}
	VSCode   = Profile{ID: "vscode", Pages: true}
	NvimDAP  = Profile{ID: "neovim", SortsRows: true}
)

// Initialize opens the session.
func (c *Client) Initialize() (capabilities dap.Capabilities, err error) {
	err = c.Call("initialize", dap.InitializeRequestArguments{
		ClientID: c.Profile.ID, AdapterID: "dap-numba", PathFormat: "path", LinesStartAt1: true, ColumnsStartAt1: true,
		SupportsVariableType: true, SupportsVariablePaging: c.Profile.Pages,
		SupportsStartDebuggingRequest: true, SupportsRunInTerminalRequest: c.Profile != Headless, SupportsProgressReporting: c.Profile != Headless,
		SupportsInvalidatedEvent: c.Profile == VSCode, SupportsMemoryEvent: c.Profile == VSCode,
	}, &capabilities)
	return capabilities, err
}

// SetBreakpoints replaces a file's breakpoints.
func (c *Client) SetBreakpoints(path string, breakpoints []dap.SourceBreakpoint) ([]dapio.Breakpoint, error) {
	var body dapio.Breakpoints
	err := c.Call("setBreakpoints", dap.SetBreakpointsArguments{Source: dap.Source{Path: path}, Breakpoints: breakpoints}, &body)
	return body.Breakpoints, err
}

// SetFunctionBreakpoints replaces the breakpoints on functions.
func (c *Client) SetFunctionBreakpoints(breakpoints []dap.FunctionBreakpoint) ([]dapio.Breakpoint, error) {
	var body dapio.Breakpoints
	err := c.Call("setFunctionBreakpoints", dap.SetFunctionBreakpointsArguments{Breakpoints: breakpoints}, &body)
	return body.Breakpoints, err
}

// Stack gives a stopped thread's frames, and how many more there are than one reply holds.
func (c *Client) Stack(thread int) (frames []dap.StackFrame, omitted int, err error) {
	var body dap.StackTraceResponseBody
	err = c.Call("stackTrace", dap.StackTraceArguments{ThreadId: thread}, &body)
	return body.StackFrames, body.TotalFrames - len(body.StackFrames), err
}

// Scopes gives a frame's scopes as rows.
func (c *Client) Scopes(frame int) (scopes []Row, err error) {
	var body dap.ScopesResponseBody
	err = c.Call("scopes", dap.ScopesArguments{FrameId: frame}, &body)
	for _, scope := range body.Scopes {
		scopes = append(scopes, Row{Variable: dap.Variable{Name: scope.Name, VariablesReference: scope.VariablesReference}, IsScope: true, Expensive: scope.Expensive})
	}
	return scopes, err
}

// Text gives a source's text, from the adapter if only it has that.
func (c *Client) Text(file dap.Source) (string, error) {
	if file.SourceReference == 0 {
		return source.ReadText(file.Path)
	}
	var body dap.SourceResponseBody
	err := c.Call("source", dap.SourceArguments{Source: &file, SourceReference: file.SourceReference}, &body)
	return body.Content, err
}

// Evaluate gives an expression's value as a row.
func (c *Client) Evaluate(arguments dap.EvaluateArguments) (dap.Variable, error) {
	var body dap.EvaluateResponseBody
	err := c.Call("evaluate", arguments, &body)
	return dap.Variable{
		Name: arguments.Expression, EvaluateName: arguments.Expression, Value: body.Result, Type: body.Type,
		VariablesReference: body.VariablesReference, IndexedVariables: body.IndexedVariables, NamedVariables: body.NamedVariables,
	}, err
}

// Variables makes one variables request.
func (c *Client) Variables(arguments dap.VariablesArguments) ([]dap.Variable, error) {
	var body dap.VariablesResponseBody
	err := c.Call("variables", arguments, &body)
	return body.Variables, err
}
