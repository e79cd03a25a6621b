package numba

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

func runtimeFor(t *testing.T, python, program string) (r *Runtime, text string) {
	plan, err := launch.NewPlan(launch.Arguments{Program: program, Python: []string{python}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = plan.Close() })
	r = NewRuntime(nil)
	if err := r.Prepare(plan); err != nil {
		t.Fatal(err)
	}
	if text, err = source.ReadText(program); err != nil {
		t.Fatal(err)
	}
	return r, text
}

var decorated = filepath.Join("testdata", "decorated.py")

func TestCompiledOnlyAgainstATrace(t *testing.T) {
	testenv.New.Require(t)
	trace, err := exec.Command(testenv.New.Python, "-B", decorated).Output()
	if err != nil {
		t.Fatal(err)
	}
	r, text := runtimeFor(t, testenv.New.Python, decorated)
	cases := map[bool]int{}
	for i, line := range strings.Split(text, "\n") {
		if !strings.HasSuffix(line, "# case") {
			continue
		}
		interpreted := slices.Contains(strings.Fields(string(trace)), strconv.Itoa(i+1))
		cases[interpreted]++
		if r.IsCompiledOnly(text, i+1) == interpreted {
			t.Errorf("line %d: compiled only = %t, but the interpreter runs it = %t", i+1, interpreted, interpreted)
		}
	}
	if cases[true] == 0 || cases[false] == 0 {
		t.Errorf("the cases are all of one kind: %v", cases)
	}
	for name, want := range map[string]bool{"jitable": true, "aliased": false, "method": false, "TEXT": false, "missing": false} {
		if got := r.DefinesInterpreted(text, name); got != want {
			t.Errorf("%s is an interpreted function = %t, want %t", name, got, want)
		}
	}
}

func TestWhatCannotBeParsedIsInterpreted(t *testing.T) {
	testenv.New.Require(t)
	r, _ := runtimeFor(t, testenv.New.Python, decorated)
	const text = "from numba import njit\n@njit\ndef f(n):\n    return n\n"
	if !r.IsCompiledOnly(text, 4) || r.IsCompiledOnly(text+"(", 4) || !r.DefinesInterpreted(text+"(", "f") {
		t.Error("a file with a syntax error must be left to debugpy, and only such a file")
	}
}
