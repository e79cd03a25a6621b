package delve_test

import (
	"debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/delve"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

// fixture is a program in testdata, standing at its entry point.
type fixture struct {
	backend.Process
	cells, done uint64
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, name string, args ...string) fixture {
	testenv.RequireProgram(t, "cc")
	path := filepath.Join(t.TempDir(), name)
	output, err := exec.Command("cc", "-no-pie", "-pthread", "-o", path, "testdata/"+name+".c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	file, err := elf.Open(path)
	must(t, err)
	symbols, err := file.Symbols()
	must(t, errors.Join(err, file.Close()))
	addresses := map[string]uint64{}
	for _, symbol := range symbols {
		addresses[symbol.Name] = symbol.Value
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	must(t, err)
	process, err := delve.Launch(backend.Command{Path: path, Args: append([]string{path}, args...), Stdin: null, Stdout: null, Stderr: null})
	must(t, errors.Join(err, null.Close()))
	t.Cleanup(func() { must(t, process.Close()) })
	_, err = process.Continue()
	must(t, err)
	return fixture{process, addresses["cells"], addresses["done"]}
}
