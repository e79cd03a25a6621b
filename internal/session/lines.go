package session

import (
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/source"
)

// BreakableLines gives those of a file, from one to another, on which a breakpoint can stop. Where no
// compiled code says, it goes by the text.
func (s *Session) BreakableLines(file string, first, last int) (lines []int, err error) {
	path := file
	var finder debugger.LineFinder
	if s.run != nil {
		path = s.run.Plan().Paths.ToDebuggee(file)
		finder, _ = s.run.Control().native.(debugger.LineFinder)
	}
	text, err := source.ReadText(path)
	if err != nil {
		return nil, err
	}
	looksBreakable := source.StatementLines(text, path)
	for line := max(first, 1); line <= min(last, len(looksBreakable)); line++ {
		var hasCode, isKnown bool
		if finder != nil {
			hasCode, isKnown = finder.HasCode(file, line)
		}
		if hasCode || !isKnown && looksBreakable[line-1] {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

// Calls gives those on a frame's line that a step can enter. It may release the lock.
func (c *Control) Calls(q *debugger.Query, frame debugger.Frame) ([]debugger.Call, error) {
	lister, canList := c.owner.(debugger.CallLister)
	if !canList || frame.File == "" {
		return nil, nil
	}
	return lister.Calls(q, frame)
}

// shareStepIn has the native debugger stop if a step of the interpreter's enters compiled code.
func (c *Control) shareStepIn(step debugger.Step) {
	aimer, canAim := c.native.(debugger.Aimer)
	if step.Into == nil || !canAim {
		c.native.JoinStep(step.Thread, c.interpreter.Continue)
		return
	}
	aimer.JoinStepInto(step.Thread, *step.Into, c.interpreter.Continue)
}
