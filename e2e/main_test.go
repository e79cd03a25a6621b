// Package e2e tests the real binary against real runtimes.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var (
	intel    = flag.Bool("intel", false, "test Intel's runtime, which OCL_ICD_VENDORS must select")
	patience = flag.Duration("patience", 8*time.Minute, "how long a session may last before its test fails where it stands")
	binary   string
	// library holds the Python modules that any test program can import.
	library = filepath.Join(testenv.Root(), "e2e", "testdata", "lib")
	// released holds what earlier releases put into a job. An ordinary user's run has a copy of its own.
	released, _ = filepath.Abs(filepath.Join("testdata", "released"))
)

func TestMain(m *testing.M) {
	if binary = os.Getenv(builtBinary); binary != "" {
		m.Run()
		return
	}
	flag.Parse()
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) (status int) {
	dir, err := os.MkdirTemp("", "dap-numba-e2e-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	_ = os.Chmod(dir, 0o755) // some scenarios are another user's
	binary = filepath.Join(dir, "dap-numba")
	if output, err := exec.Command("go", "build", fmt.Sprint("-race=", *races), "-o", binary, "../cmd/dap-numba").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	status = m.Run()
	if reportRaces() {
		return 1
	}
	return status
}

func runScenarios(t *testing.T, folder string, stack testenv.Stack, profile client.Profile) {
	runScenarioFiles(t, selected(t, folder, stack, profile), stack, profile)
}

func runScenarioFiles(t *testing.T, files []string, stack testenv.Stack, profile client.Profile) {
	testscript.Run(t, testscript.Params{
		Files:               files,
		Cmds:                scenarioCommands(),
		RequireExplicitExec: true,
		Condition: func(condition string) (bool, error) {
			known := map[string]bool{"new": false, "old": false, "intel": false, "vscode": false, "neovim": false}
			for _, python := range testenv.Pythons {
				known[python.Name] = false
			}
			known[stack.Name], known[profile.ID] = true, true
			for _, version := range testenv.Matrix {
				known["pocl-"+version.PoCL] = version.PoCL == stack.PoCL
			}
			known["root"] = os.Geteuid() == 0
			known["nobody"] = os.Geteuid() == nobody
			if condition == "jupyter" {
				return stack.HasJupyter() == nil, nil
			}
			known["cores"] = dumpsCoresHere()
			if holds, ok := known[condition]; ok {
				return holds, nil
			}
			return false, fmt.Errorf("unknown condition %q", condition)
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+":"+env.Getenv("PATH"))
			env.Setenv("HOME", env.Getenv("TMPDIR"))
			env.Setenv("PYTHON", stack.Python)
			env.Setenv("JUPYTER", stack.WithJupyter().Python)
			env.Setenv("BIN", filepath.Dir(stack.Python))
			env.Setenv("DAP_NUMBA", binary)
			env.Setenv("PYTHONPATH", library)
			env.Setenv("PYTHONDONTWRITEBYTECODE", "1")
			if *races {
				env.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+raceLog())
			}
			if *intel {
				env.Setenv("OCL_ICD_VENDORS", os.Getenv("OCL_ICD_VENDORS"))
			}
			env.Setenv("LIB", library)
			env.Setenv("RELEASED", released)
			env.Setenv("EXAMPLES", filepath.Join(testenv.Root(), "examples"))
			s := &scenario{}
			env.Values[profileKey{}], env.Values[scenarioKey{}] = profile, s
			env.Values[testKey{}] = env.T()
			env.Defer(func() {
				for s.editor != nil {
					if err := s.disconnect(nil); err != nil {
						t.Errorf("%s: %v", env.WorkDir, err)
					}
				}
			})
			return nil
		},
	})
}

func dumpsCoresHere() bool {
	pattern, _ := os.ReadFile("/proc/sys/kernel/core_pattern")
	var limit syscall.Rlimit
	return strings.TrimSpace(string(pattern)) == "core" && syscall.Getrlimit(syscall.RLIMIT_CORE, &limit) == nil && limit.Max > 1<<32
}

func TestNumba(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) { eachClientOf(t, stack, "numba") })
}

func TestSessions(t *testing.T) {
	testenv.RequireProgram(t, "gcc")
	eachStack(t, func(t *testing.T, stack testenv.Stack) { eachClientOf(t, stack, "sessions") })
}

func TestOpenCL(t *testing.T) {
	testenv.RequireProgram(t, "gcc")
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		stack.RequirePoCL(t)
		eachClientOf(t, stack, "opencl")
	})
}

func TestIntel(t *testing.T) {
	testenv.OnlyIn(t, "make test-intel", *intel)
	eachProfile(t, func(t *testing.T, profile client.Profile) { runScenarios(t, "opencl", testenv.Intel, profile) })
	t.Run("expressions", func(t *testing.T) { compareKernelExpressions(t, testenv.Intel) })
}

func TestNative(t *testing.T) {
	t.Parallel()
	testenv.RequireProgram(t, "gcc")
	eachProfile(t, func(t *testing.T, profile client.Profile) { runScenarios(t, "native", testenv.Stack{}, profile) })
}

func TestCommandLine(t *testing.T) {
	testenv.RequireProgram(t, "gcc")
	eachStack(t, func(t *testing.T, stack testenv.Stack) { runScenarios(t, "cli", stack, client.Headless) })
}
