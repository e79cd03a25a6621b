package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var expressionsPerType = flag.Int("expressions", 4, "how many kernel expressions to generate of each type")

func TestKernelExpressions(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		stack.RequirePoCL(t)
		compareKernelExpressions(t, stack)
	})
}

// compareKernelExpressions holds our evaluator against what a compiled kernel computes.
func compareKernelExpressions(t *testing.T, stack testenv.Stack) {
	dir := t.TempDir()
	e, err := openEditor(client.VSCode, dir, append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1"))
	check(t, err)
	defer func() { check(t, e.close()) }()
	args := []string{fmt.Sprint(*firstSeed), fmt.Sprint(*expressionsPerType)}
	if stack.Name == testenv.Intel.Name {
		args = append(args, "half")
	}
	check(t, e.Call("launch", map[string]any{"program": filepath.Join(library, "kernel_expressions.py"), "args": args, "python": stack.Python, "cwd": dir}, nil))
	_, err = e.SetFunctionBreakpoints([]dap.FunctionBreakpoint{{Name: "finished"}})
	check(t, errors.Join(err, e.move("continue"), e.move("continue")))
	if e.frames == nil {
		t.Fatal(e.transcript())
	}
	e.frame = e.sourceFrames()[1]

	var expected []struct{ Text, Type, Value string }
	data, err := os.ReadFile(filepath.Join(dir, "expressions.json"))
	check(t, errors.Join(err, json.Unmarshal(data, &expected)))
	for _, want := range expected {
		got, err := e.evaluate(want.Text, "clipboard")
		if err != nil || got.Value != want.Value || strings.Replace(got.Type, "size_t", "ulong", 1) != want.Type {
			t.Errorf("%s\ngot  %s %s %v\nwant %s %s", want.Text, got.Type, got.Value, err, want.Type, want.Value)
		}
	}
	t.Logf("%d expressions", len(expected))
}
