package e2e

import (
	"testing"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

// mainScenarios are those that meet every part of the agent that depends on a version of Python or of Numba.
var mainScenarios = []string{
	"testdata/numba/arrays.txt",
	"testdata/numba/assignment.txt",
	"testdata/numba/copies.txt",
	"testdata/numba/exceptions.txt",
	"testdata/numba/generated.txt",
	"testdata/numba/loop_forms.txt",
	"testdata/numba/optimised_stops.txt",
	"testdata/numba/python_objects.txt",
	"testdata/numba/real_python.txt",
	"testdata/numba/stepping.txt",
	"testdata/numba/threads.txt",
	"testdata/sessions/interpreted.txt",
	"testdata/sessions/survival.txt",
}

func TestPythons(t *testing.T) {
	testenv.OnlyIn(t, "make matrix", *matrix)
	for _, stack := range testenv.Pythons {
		t.Run(stack.Name, func(t *testing.T) {
			t.Parallel()
			stack.Require(t)
			runScenarioFiles(t, mainScenarios, stack, client.VSCode)
		})
	}
}
