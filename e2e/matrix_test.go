package e2e

import (
	"flag"
	"testing"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var matrix = flag.Bool("matrix", false, "run scenarios on every version of PoCL, and of Python")

func eachPoCL(t *testing.T, test func(*testing.T, testenv.Stack)) {
	for _, stack := range testenv.Matrix {
		t.Run(stack.PoCL, func(t *testing.T) {
			t.Parallel()
			stack.RequirePoCL(t)
			test(t, stack)
		})
	}
}

func TestMatrix(t *testing.T) {
	testenv.OnlyIn(t, "make matrix", *matrix)
	testenv.RequireProgram(t, "gcc")
	eachPoCL(t, func(t *testing.T, stack testenv.Stack) {
		profile := client.VSCode
		if stack.Name == testenv.Old.Name {
			profile = client.NvimDAP
		}
		t.Run("checks", func(t *testing.T) { testKernelChecks(t, stack) })
		runScenarioFiles(t, append(scenariosIn(t, "opencl"), "testdata/sessions/attach_kernel.txt", "testdata/sessions/attach_busy.txt"), stack, profile)
	})
}
