package jupyter

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
)

// frontEnd adapts messages to the ways of JupyterLab and of VS Code.
type frontEnd struct {
	id     string
	folder folder
	// blankLines count those that begin each cell. VS Code leaves them out of its numbers, as plain IPython would.
	blankLines map[string]int
	lastCell   string
}

func (f *frontEnd) isJupyterLab() bool { return f.id == "jupyterlab" }
func (f *frontEnd) isVSCode() bool     { return f.id == "vscode" }

// hasConsole means that it shows output events.
func (f *frontEnd) hasConsole() bool { return !f.isJupyterLab() }

func (f *frontEnd) noteCell(path, code string) {
	if !f.isVSCode() {
		return
	}
	if f.blankLines == nil {
		f.blankLines = map[string]int{}
	}
	isCode := func(line string) bool { return strings.TrimSpace(line) != "" }
	f.blankLines[path], f.lastCell = max(slices.IndexFunc(strings.Split(code, "\n"), isCode), 0), path
}

func (f *frontEnd) adaptBreakpoints(arguments *dap.SetBreakpointsArguments) {
	// VS Code does not map the source of an empty list, but has just sent its cell.
	if strings.HasPrefix(arguments.Source.Path, "vscode-notebook-cell:") && len(arguments.Breakpoints) == 0 {
		arguments.Source.Path = f.lastCell
	}
	for i := range arguments.Breakpoints {
		arguments.Breakpoints[i].Line += f.blankLines[arguments.Source.Path]
	}
}

func (f *frontEnd) lineIn(source *dap.Source, line int) int {
	if source == nil || line == 0 {
		return line
	}
	return line - f.blankLines[source.Path]
}

func (f *frontEnd) adaptResponse(command string, body json.RawMessage) (any, error) {
	switch {
	case len(body) == 0:
		return nil, nil
	case command == "stackTrace":
		stack, err := convert[dap.StackTraceResponseBody](body)
		return f.adaptStack(stack), err
	case command == "setBreakpoints" || command == "setFunctionBreakpoints":
		set, err := convert[dapio.Breakpoints](body)
		for i, breakpoint := range set.Breakpoints {
			set.Breakpoints[i].Line = f.lineIn(breakpoint.Source, breakpoint.Line)
		}
		return set, err
	case command == "variables" && f.isJupyterLab(): // its tree would show a type in place of the value
		rows, err := convert[dap.VariablesResponseBody](body)
		for i := range rows.Variables {
			rows.Variables[i].Type = ""
		}
		return rows, err
	}
	return body, nil
}

// adaptStack leaves out the calls of IPython's that ran the cell.
func (f *frontEnd) adaptStack(stack dap.StackTraceResponseBody) dap.StackTraceResponseBody {
	frames := stack.StackFrames
	isCell := func(frame dap.StackFrame) bool { return frame.Source != nil && f.folder.isCell(frame.Source.Path) }
	if at := slices.IndexFunc(frames, func(frame dap.StackFrame) bool { return isCell(frame) && frame.Name == "<module>" }); at >= 0 {
		frames, stack.TotalFrames = frames[:at+1], 0
	}
	// JupyterLab always selects the first frame, which after a pause may be a C library's.
	if at := slices.IndexFunc(frames, func(frame dap.StackFrame) bool { return frame.Source != nil }); at > 0 && f.isJupyterLab() {
		frames = frames[at:]
	}
	for i, frame := range frames {
		frames[i].Line = f.lineIn(frame.Source, frame.Line)
	}
	stack.StackFrames = frames
	return stack
}

// adaptEvent takes a breakpoint's source out, since VS Code would move it from its cell to our file.
func (f *frontEnd) adaptEvent(event client.Message) any {
	var change dapio.BreakpointChange
	if event.Event != "breakpoint" || !f.isVSCode() || event.Decode(&change) != nil {
		return event.Body
	}
	change.Breakpoint.Source = nil
	return change
}
