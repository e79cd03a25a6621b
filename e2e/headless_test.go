package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/source"
)

// hostProgram is a Python program with kernels, to be run with and without the debugger.
type hostProgram struct {
	python    string
	arguments []string
	// dir holds its caches, so that a run under the debugger meets what a plain one has left.
	dir   string
	limit time.Duration
}

// outcome is what a run printed.
type outcome struct {
	stdout, stderr, console string
	stops                   []reportedStop
}

// reportedStop is a `stopped` line of `run --json`.
type reportedStop struct {
	Reason      string
	Stack       []struct{ Name string }
	Scopes      []struct{ Name string }
	Expressions []struct{ Value string }
}

func (s reportedStop) isAtKernelBreakpoint() bool {
	hasWorkItem := slices.ContainsFunc(s.Scopes, func(scope struct{ Name string }) bool { return scope.Name == "Work-item" })
	return hasWorkItem && strings.Contains(s.Reason, "breakpoint")
}

// run gives context.DeadlineExceeded if the command takes too long.
func (p hostProgram) run(command ...string) (outcome, error) {
	ctx, cancel := context.WithTimeout(context.Background(), p.limit)
	defer cancel()
	var stdout, stderr strings.Builder
	process := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], p.arguments)...)
	process.Dir, process.Stdout, process.Stderr = p.dir, &stdout, &stderr
	process.Env = append(os.Environ(), "PYTHONPATH="+library, "PYTHONDONTWRITEBYTECODE=1", "XDG_CACHE_HOME="+p.dir, "PYOPENCL_CTX=0")
	// On SIGTERM the debugger ends the program too.
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	process.WaitDelay = 10 * time.Second
	err := process.Run()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return outcome{stdout: stdout.String(), stderr: stderr.String()}, err
}

func (p hostProgram) plain() (outcome, error) { return p.run(p.python) }

// debugged takes flags of `dap-numba run`.
func (p hostProgram) debugged(flags ...string) (outcome, error) {
	raw, err := p.run(slices.Concat([]string{binary, "run", "--json", "--depth=0", "--python", p.python}, flags)...)
	o := outcome{stderr: raw.stderr}
	printed := map[string]*string{"stdout": &o.stdout, "stderr": &o.stderr, "console": &o.console}
	for decoder := json.NewDecoder(strings.NewReader(raw.stdout)); decoder.More(); {
		var line struct {
			Event, Category, Text string
			reportedStop
		}
		if failure := decoder.Decode(&line); failure != nil {
			return o, fmt.Errorf("%w in %s", failure, raw.stdout)
		}
		if line.Event == "stopped" {
			o.stops = append(o.stops, line.reportedStop)
		} else if text := printed[line.Category]; text != nil {
			*text += line.Text
		}
	}
	return o, err
}

// markedLine gives FILE:LINE for a marker such as @here.
func markedLine(t testing.TB, file, marker string) string {
	text, err := source.ReadText(file)
	before, _, found := strings.Cut(text, marker+"\n")
	if !found {
		t.Fatalf("%s has no %s: %v", file, marker, err)
	}
	return fmt.Sprintf("%s:%d", file, strings.Count(before, "\n")+1)
}
