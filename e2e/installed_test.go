package e2e

import (
	"debug/elf"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

var editors = flag.Bool("editors", false, "test Neovim, and what `make dist` has written")

func requireEditors(t *testing.T) {
	t.Helper()
	testenv.OnlyIn(t, "make test-editors", *editors)
	t.Parallel()
}

func TestInstalledArchive(t *testing.T) {
	requireEditors(t)
	dir := t.TempDir()
	commandIn(t, dir, "tar", "-xf", filepath.Join(testenv.Root(), "dist", "dap-numba-linux-x64.tar.gz"))
	installed := filepath.Join(dir, "dap-numba", "dap-numba")
	image, err := elf.Open(installed)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = image.Close() }()
	if slices.ContainsFunc(image.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary is not static")
	}
	debugsFarAway(t, installed)
}

func TestInstalledFromClone(t *testing.T) {
	requireEditors(t)
	dir := t.TempDir()
	clone := filepath.Join(dir, "clone")
	commandIn(t, dir, "git", "clone", "--quiet", testenv.Root(), clone)
	commandIn(t, clone, "env", "GOBIN="+dir, "go", "install", "./cmd/dap-numba")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	debugsFarAway(t, filepath.Join(dir, "dap-numba"))
}

func debugsFarAway(t *testing.T, installed string) {
	testenv.New.Require(t)
	dir := t.TempDir()
	const program = "from numba import njit\n@njit\ndef square(x):\n    return x * x\nsquare(12)\n"
	if err := os.WriteFile(filepath.Join(dir, "main.py"), []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	if output := commandIn(t, dir, installed, "run", "--python", testenv.New.Python, "-b", "main.py:4", "main.py"); !strings.Contains(output, "x: int64 = 12") {
		t.Errorf("it did not show x:\n%s", output)
	}
}

func commandIn(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	command := exec.Command(name, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}
