package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var expressionsPerType = flag.Int("expressions", 4, "how many kernel expressions to generate of each type")

func TestKernelExpressions(t *testing.T) {
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
		stack.RequirePoCL(t)
		compareKernelExpressions(t, stack)
	})
}

// compareKernelExpressions holds our evaluator against what a compiled kernel computes.
func compareKernelExpressions(t *testing.T, stack testenv.Stack) {
	dir := t.TempDir()
	environment := append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
	program := filepath.Join(library, "kernel_expressions.py")
	argumentsFor := func(count int) []string {
		args := []string{fmt.Sprint(*firstSeed), fmt.Sprint(count)}
		if stack.Name == testenv.Intel.Name {
			args = append(args, "half")
		}
		return args
	}

	// The answers come from a plain run, which the debugger cannot have changed.
	plain := exec.CommandContext(t.Context(), stack.Python, append([]string{program}, argumentsFor(*expressionsPerType)...)...)
	plain.Dir, plain.Env = dir, environment
	if output, err := plain.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	e, err := openEditor(client.VSCode, dir, environment)
	check(t, err)
	defer func() { check(t, e.close()) }()
	check(t, e.Call("launch", map[string]any{"program": program, "args": argumentsFor(0), "python": stack.Python, "cwd": dir}, nil))
	_, err = e.SetFunctionBreakpoints([]dap.FunctionBreakpoint{{Name: "finished"}})
	check(t, errors.Join(err, e.move("continue")))
	if e.frames == nil {
		t.Fatal(e.transcript())
	}
	e.frame = e.sourceFrames()[1]

	var expected []expectedExpression
	data, err := os.ReadFile(filepath.Join(dir, "expressions.json"))
	check(t, errors.Join(err, json.Unmarshal(data, &expected)))
	for _, want := range expected {
		got, err := e.evaluate(want.Text, "clipboard")
		if err != nil || !want.allows(got.Value) || strings.Replace(got.Type, "size_t", "ulong", 1) != want.Type {
			t.Errorf("%s\ngot  %s %s %v\nwant %s %s", want.Text, got.Type, got.Value, err, want.Type, want.Value)
		}
	}
	t.Logf("%d expressions", len(expected))
}

type expectedExpression struct {
	Text, Type, Value string
	// Tolerances has one for each lane, if the specification allows an error.
	Tolerances []float64
}

func (want expectedExpression) allows(value string) bool {
	lanesOf := func(text string) []string { return strings.Split(strings.Trim(text, "()"), ", ") }
	got, wanted := lanesOf(value), lanesOf(want.Value)
	if len(got) != len(want.Tolerances) {
		return value == want.Value
	}
	for i, tolerance := range want.Tolerances {
		x, err := strconv.ParseFloat(got[i], 64)
		y, _ := strconv.ParseFloat(wanted[i], 64) // NumPy wrote it
		isClose := err == nil && math.Abs(x-y) <= tolerance
		if got[i] != wanted[i] && !isClose {
			return false
		}
	}
	return true
}
