// Package testenv finds the real runtimes that tests need.
package testenv

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Stack is a set of runtimes, reached through its Python.
type Stack struct {
	Name              string
	Python            string
	PoCL              string // its version
	hasNumba, hasPoCL func() error
}

// The supported stacks. `make test` sets them up and names them in the environment.
var (
	New = newStack("new", "7.1", cmp.Or(os.Getenv("DAP_NUMBA_NEW_PYTHON"), filepath.Join(Root(), ".env", "bin", "python")))
	Old = newStack("old", "3.1", cmp.Or(os.Getenv("DAP_NUMBA_OLD_PYTHON"), "/usr/bin/python3"))
	// Intel is the new stack's Python with Intel's runtime, which `make test-intel` selects.
	Intel  = Stack{Name: "intel", Python: New.Python}
	Stacks = []Stack{New, Old}
	// Matrix has each version of PoCL. `make matrix` sets up the two in between, without Numba.
	Matrix = []Stack{Old, onlyPoCL("5.0"), onlyPoCL("6.0"), New}
	// Pythons has each version of Python, with a spread of Numba's. `make matrix` sets them up, without PoCL.
	Pythons = onlyNumba("3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.14t")
)

// Root is the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

func onlyPoCL(version string) Stack {
	name := "pocl-" + version
	return newStack(name, version, filepath.Join(Root(), ".matrix", name, "bin", "python"))
}

func onlyNumba(versions ...string) (stacks []Stack) {
	for _, version := range versions {
		name := "python-" + version
		stacks = append(stacks, newStack(name, "", filepath.Join(Root(), ".matrix", name, "bin", "python")))
	}
	return stacks
}

func newStack(name, pocl, python string) Stack {
	probe := func(code string) func() error {
		return sync.OnceValue(func() error {
			if output, err := exec.Command(python, "-c", code).CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w\n%s", python, err, output)
			}
			return nil
		})
	}
	return Stack{name, python, pocl, probe("import numba"), probe("import pyopencl; assert 'PoCL' in pyopencl.get_platforms()[0].version")}
}

// Require ends a test whose stack is missing.
func (s Stack) Require(t testing.TB) {
	t.Helper()
	Missing(t, s.hasNumba(), "the "+s.Name+" stack (`make test` sets it up)")
}

// RequirePoCL ends a test whose stack cannot run kernels.
func (s Stack) RequirePoCL(t testing.TB) {
	t.Helper()
	Missing(t, s.hasPoCL(), "pyopencl and PoCL in the "+s.Name+" stack")
}

// WithJupyter gives the stack that has ipykernel too. For the new one, `make test` sets that up apart.
func (s Stack) WithJupyter() Stack {
	if s.Name == New.Name {
		s.Python = filepath.Join(Root(), ".jupyter", "bin", "python")
	}
	return s
}

// HasJupyter gives an error unless WithJupyter's stack is there.
func (s Stack) HasJupyter() error {
	return exec.Command(s.WithJupyter().Python, "-c", "import ipykernel").Run()
}

// RequireJupyter ends a test whose stack cannot run notebooks.
func (s Stack) RequireJupyter(t testing.TB) {
	t.Helper()
	Missing(t, s.HasJupyter(), "ipykernel for the "+s.Name+" stack (`scripts/setup jupyter`)")
}

// RequireProgram ends a test that needs a program that is not on PATH.
func RequireProgram(t testing.TB, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	Missing(t, err, name)
}

// OnlyIn skips a test that belongs to another kind of run. For something that a machine lacks, use Missing.
func OnlyIn(t testing.TB, run string, isThatRun bool) {
	t.Helper()
	if !isThatRun {
		t.Skip("only in " + run)
	}
}

// InCI reports whether every test is meant to run.
func InCI() bool { return os.Getenv("CI") != "" }

// Missing skips a test if there is an error, except in CI, where it fails.
func Missing(t testing.TB, err error, what string) {
	t.Helper()
	switch {
	case err == nil:
	case InCI():
		t.Fatalf("CI needs %s: %v", what, err)
	default:
		t.Skipf("needs %s: %v", what, err)
	}
}
