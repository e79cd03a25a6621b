// Package doctor checks that programs can be debugged here, by trying it, and says how to mend what
// is wrong.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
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
	// choosing is how the user names an interpreter.
	choosing string
	canStop  bool
	// plan and survey are nil unless Python works.
	plan   *launch.Plan
	survey *survey
	failed bool
}

// editorVariable is how an editor that runs the checks asks for advice in its own terms.
const editorVariable = "DAP_NUMBA_EDITOR"

var waysToChoose = map[string]string{
	"vscode": `with the command "Python: Select Interpreter", or "python" in launch.json`,
	"neovim": "with the option `python` of setup()",
}

// Examine writes each finding as it is made, and reports whether all is well. An empty python means
// the interpreter that a launch would choose.
func Examine(ctx context.Context, self, python string, out io.Writer) bool {
	e := &examination{interrupted: ctx.Err, self: self, out: out, choosing: cmp.Or(waysToChoose[os.Getenv(editorVariable)], "with --python")}
	defer e.close()
	e.canStop = e.report("ptrace", checkPtrace()) == good
	usable := false
	if e.report("Python", e.checkPython(ctx, python)) == good {
		usable = e.report("Numba", e.checkNumba(ctx)) == good
		e.report("debugpy", e.checkDebugpy())
		e.report("Jupyter", e.checkJupyter(ctx))
	}
	usable = e.report("OpenCL", e.checkOpenCL(ctx)) == good || usable
	_, _ = fmt.Fprintf(out, "\n%s\n", e.summary(usable))
	return usable && !e.failed
}

func (e *examination) close() {
	if e.plan != nil {
		_ = e.plan.Close() // it is only a temporary folder
	}
}

func (e *examination) summary(usable bool) string {
	switch {
	case e.interrupted() != nil:
		return "Interrupted."
	case e.failed:
		return "Mend what has failed, and run this again."
	case !usable:
		return "There is nothing to debug yet: install Numba or OpenCL, or name another interpreter " + e.choosing + "."
	case e.survey.Numba.Missing && e.survey.Pyopencl.Missing:
		return "This Python has neither Numba nor pyopencl, so only C and C++ hosts can be debugged. Install one, or name another interpreter " + e.choosing + "."
	}
	return "Ready to debug."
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
