// Package doctor checks that programs can be debugged here, by trying it, and says how to mend what
// is wrong.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/types"
)

type verdict string

const (
	good verdict = "ok"
	// absent is for what only some users need.
	absent verdict = "absent"
	broken verdict = "FAILED"
)

// finding is the outcome of one check.
type finding struct {
	verdict verdict
	detail  string
	advice  string
}

// examination is one run of the checks.
type examination struct {
	interrupted func() error
	self        string // our own executable
	out         io.Writer
	canStop     bool
	// plan and survey are nil unless Python works.
	plan   *launch.Plan
	survey *survey
	failed bool
}

// Examine writes each finding as it is made, and reports whether all is well. An empty python means
// the interpreter that a launch would choose.
func Examine(ctx context.Context, self, python string, out io.Writer) bool {
	e := &examination{interrupted: ctx.Err, self: self, out: out}
	defer func() {
		if e.plan != nil {
			_ = e.plan.Close() // it is only a temporary folder
		}
	}()
	e.canStop = e.report("ptrace", checkPtrace()) == good
	usable := false
	if e.report("Python", e.checkPython(ctx, python)) == good {
		usable = e.report("Numba", e.checkNumba(ctx)) == good
		e.report("debugpy", e.checkDebugpy())
	}
	usable = e.report("OpenCL", e.checkOpenCL(ctx)) == good || usable
	summary := "Ready to debug."
	if ctx.Err() != nil {
		summary = "Interrupted."
	} else if e.failed {
		summary = "Mend what has failed, and run this again."
	} else if !usable {
		summary = "There is nothing to debug yet: install Numba or OpenCL, or name another interpreter with --python."
	}
	_, _ = fmt.Fprintf(out, "\n%s\n", summary)
	return usable && !e.failed
}

func (e *examination) report(subject string, f finding) verdict {
	if e.interrupted() != nil { // the check was cut short, and proves nothing
		return broken
	}
	e.failed = e.failed || f.verdict == broken
	heading := fmt.Sprintf("%-7s %-8s", f.verdict, subject)
	for line := range strings.Lines(strings.TrimSpace(f.detail + "\n" + f.advice)) {
		_, _ = fmt.Fprintln(e.out, heading, types.Printable(strings.TrimSpace(line)))
		heading = strings.Repeat(" ", len(heading))
	}
	return f.verdict
}
