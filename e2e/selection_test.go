package e2e

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var (
	all         = flag.Bool("all", false, "run everything on the old stack and as nvim-dap too")
	everyClient = flag.Bool("every-client", false, "run each scenario as both clients on each stack")
	profiles    = []client.Profile{client.VSCode, client.NvimDAP}
)

// repeated are the scenarios that run on the old stack, or as nvim-dap, without -all: those that need the old stack,
// and a sample of each part that depends on the runtime's version or on the client.
var repeated = []string{
	"cli/doctor", "cli/notebook",
	"native/lines", "native/values",
	"numba/arrays", "numba/exceptions", "numba/optimised_stops", "numba/real_python", "numba/stepping",
	"opencl/barriers", "opencl/c_host", "opencl/c_literal", "opencl/host_vectors", "opencl/kernel",
	"sessions/attach", "sessions/core", "sessions/interpreted", "sessions/released_core", "sessions/released_job", "sessions/workers",
}

func scenarioFile(name string) string { return filepath.Join("testdata", name+".txt") }

func scenariosIn(t *testing.T, folder string) []string {
	files, err := filepath.Glob(scenarioFile(folder + "/*"))
	if len(files) == 0 {
		t.Fatalf("%s has no scenarios: %v", folder, err)
	}
	return files
}

// selected gives the scenarios of a folder that this run covers on a stack and as a client.
func selected(t *testing.T, folder string, stack testenv.Stack, profile client.Profile) (files []string) {
	secondary := stack.Name == testenv.Old.Name || profile == client.NvimDAP
	if !secondary || *all || *intel {
		return scenariosIn(t, folder)
	}
	for _, name := range repeated {
		if filepath.Dir(name) == folder {
			files = append(files, scenarioFile(name))
		}
	}
	return files
}

func eachStack(t *testing.T, test func(*testing.T, testenv.Stack)) {
	t.Parallel()
	for _, stack := range testenv.Stacks {
		t.Run(stack.Name, func(t *testing.T) {
			t.Parallel()
			stack.Require(t)
			test(t, stack)
		})
	}
}

// eachSelectedStack is for a long test, which gets the old stack only with -all.
func eachSelectedStack(t *testing.T, test func(*testing.T, testenv.Stack)) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		testenv.OnlyIn(t, "make test-all", *all || stack.Name != testenv.Old.Name)
		test(t, stack)
	})
}

func eachProfile(t *testing.T, test func(*testing.T, client.Profile)) {
	for _, profile := range profiles {
		t.Run(profile.ID, func(t *testing.T) {
			t.Parallel()
			test(t, profile)
		})
	}
}

// eachClientOf gives each stack a different one, so that a scenario meets them all in half the time.
func eachClientOf(t *testing.T, stack testenv.Stack, folder string) {
	own := slices.IndexFunc(testenv.Stacks, func(s testenv.Stack) bool { return s.Name == stack.Name })
	for i, profile := range profiles {
		if i == own || *everyClient {
			t.Run(profile.ID, func(t *testing.T) {
				t.Parallel()
				runScenarios(t, folder, stack, profile)
			})
		}
	}
}
