package debugpy

import (
	"regexp"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/source"
)

var _ debugger.CallLister = (*Debugger)(nil)

// A label is a call's text in newer versions of Python, and a name in older. A count may follow either.
var countInLabel = regexp.MustCompile(` \(call \d+\)$`)

// Calls implements debugger.CallLister.
func (d *Debugger) Calls(q *debugger.Query, of debugger.Frame) ([]debugger.Call, error) {
	if returned, ok := of.Environment.(returnedTo); ok {
		of.Environment = returned.Environment
	}
	own, isOwn := of.Environment.(frame)
	if !isOwn {
		return nil, nil
	}
	var body dap.StepInTargetsResponseBody
	if err := own.suspension.read(q, "stepInTargets", dap.StepInTargetsArguments{FrameId: own.id}, &body); err != nil {
		return nil, err
	}
	names := make([]string, len(body.Targets))
	for i, target := range body.Targets {
		names[i] = countInLabel.ReplaceAllString(target.Label, "")
		if called := source.CalledNames(names[i], of.File); len(called) > 0 {
			names[i] = called[len(called)-1]
		}
	}
	calls := debugger.NumberCalls(names)
	for i := range calls {
		calls[i].ID = body.Targets[i].Id
	}
	return calls, nil
}
