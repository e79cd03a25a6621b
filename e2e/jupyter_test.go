package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

var jupyterDir = filepath.Join(testenv.Root(), "e2e", "testdata", "jupyter")

// frontEnd runs Python beside the test's front end, with our binary on PATH.
func frontEnd(ctx context.Context, stack testenv.Stack, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, stack.WithJupyter().Python, arguments...)
	command.Dir = jupyterDir
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"), "PYTHONDONTWRITEBYTECODE=1")
	return command
}

// TestJupyter drives the kernel through jupyter_client: ipykernel 7 on the new stack, and 6 on the old.
func TestJupyter(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		stack.RequireJupyter(t)
		for _, module := range []string{"test_ordinary", "test_debugging"} {
			t.Run(module, func(t *testing.T) {
				t.Parallel()
				ctx, cancel := context.WithTimeout(t.Context(), *patience)
				defer cancel()
				command := frontEnd(ctx, stack, "-m", "unittest", "-v", module)
				command.Env = append(command.Env, "IPYTHONDIR="+t.TempDir())
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
	})
}

// BenchmarkJupyter prints the table of docs/measurements.md.
func BenchmarkJupyter(b *testing.B) {
	testenv.New.RequireJupyter(b)
	command := frontEnd(b.Context(), testenv.New, "bench.py")
	command.Stdout = os.Stdout
	check(b, command.Run())
	b.ReportMetric(0, "ns/op")
}
