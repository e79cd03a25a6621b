package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

func TestNeovimHealth(t *testing.T) { runInNeovim(t, "health.lua") }

func TestNeovimSession(t *testing.T) { runWithNvimDAP(t, "session.lua") }

func TestNeovimHabits(t *testing.T) { runWithNvimDAP(t, "habits.lua") }

func TestNeovimCheck(t *testing.T) { runWithNvimDAP(t, "check.lua") }

func runWithNvimDAP(t *testing.T, script string) {
	checkout := os.Getenv("NVIM_DAP_DIR")
	// CI cannot have it: no package does, and its licence keeps it out of this repository.
	testenv.OnlyIn(t, "a run with a checkout of mfussenegger/nvim-dap in NVIM_DAP_DIR", checkout != "")
	testenv.New.Require(t)
	runInNeovim(t, script, "--cmd", "set runtimepath^="+checkout)
}

func runInNeovim(t *testing.T, script string, options ...string) {
	requireEditors(t)
	dir := t.TempDir()
	copies := map[string]string{".": "e2e/testdata/neovim", "plugin/lua": "lua", "plugin/doc": "doc"}
	for to, from := range copies {
		if err := os.CopyFS(filepath.Join(dir, to), os.DirFS(filepath.Join(testenv.Root(), from))); err != nil {
			t.Fatal(err)
		}
	}
	neovim := exec.Command("nvim", append(options, "--headless", "--clean", "-n", "--cmd", "set runtimepath^="+dir+"/plugin", "-l", script)...)
	neovim.Dir = dir
	neovim.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"), "PYTHON="+testenv.New.Python,
		"XDG_STATE_HOME="+dir, "XDG_CACHE_HOME="+dir, "XDG_DATA_HOME="+dir)
	if output, err := neovim.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
