package engine

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/source"
)

// Locator is Code that knows the lines of its instructions.
type Locator = target.Locator

var (
	_ debugger.LineFinder = (*Engine)(nil)
	_ debugger.CallLister = (*Engine)(nil)
	_ debugger.Aimer      = (*Engine)(nil)
)

// HasCode implements debugger.LineFinder.
func (e *Engine) HasCode(file string, line int) (hasCode, isKnown bool) {
	path := e.plan.Paths.Real(e.plan.Paths.ToDebuggee(file))
	for code := range e.target.Modules.AllCode() {
		sites := code.Line(path, line)
		if slices.ContainsFunc(sites, func(site Site) bool { return site.Line == line }) {
			return true, true
		}
		isKnown = isKnown || len(sites) > 0
	}
	return false, isKnown
}

// Calls implements debugger.CallLister. It reads the line's text, and keeps the names that have code to stop in.
func (e *Engine) Calls(_ *debugger.Query, frame debugger.Frame) ([]debugger.Call, error) {
	text, err := source.ReadText(e.plan.Paths.Real(frame.File))
	if err != nil {
		return nil, err
	}
	line, _ := source.LineOf(text, frame.Line)
	names := source.CalledNames(line, frame.File)
	names = slices.DeleteFunc(names, func(name string) bool { return len(e.target.Beginnings(name)) == 0 })
	return debugger.NumberCalls(names), nil
}

// JoinStepInto implements debugger.Aimer.
func (e *Engine) JoinStepInto(thread int, call debugger.Call, ready func()) {
	e.stepper.AwaitCall(thread, call)
	e.runner.replantThen(ready)
}
