package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

const (
	nobody = 65534
	// builtBinary spares a second run of the tests the build.
	builtBinary = "DAP_NUMBA_TEST_BINARY"
)

// TestAsAnOrdinaryUser repeats the scenarios that privileges could bear on.
func TestAsAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	testenv.OnlyIn(t, "a run as root: in any other, all the tests are an ordinary user's", os.Geteuid() == 0)
	testenv.Old.Require(t)
	// Copies, since root's checkout may be private.
	home := filepath.Join(filepath.Dir(binary), "nobody")
	check(t, os.CopyFS(filepath.Join(home, "testdata"), os.DirFS("testdata")))
	self, err := os.ReadFile("/proc/self/exe")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(home, "tests"), self, 0o755))
	specification, err := readSpecification()
	check(t, err)
	check(t, os.WriteFile(filepath.Join(home, "protocol.json"), specification, 0o644))
	check(t, os.Chown(home, nobody, nobody))
	tests := exec.Command("./tests", "-test.v", "-test.run", "TestNative/vscode/(crashes|endings|leaving|listen|terminal|unloading)|TestSessions/old/neovim/(attach|core|workers)")
	tests.Dir, tests.Env = home, []string{"PATH=/usr/bin:/bin", "HOME=" + home, "TMPDIR=" + home, builtBinary + "=" + binary, "CI=" + os.Getenv("CI")}
	tests.Env = append(tests.Env, specificationCopy+"="+filepath.Join(home, "protocol.json"))
	tests.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := tests.CombinedOutput(); err != nil || !strings.Contains(string(output), "PASS: TestSessions/old/neovim/attach") {
		t.Errorf("%v\n%s", err, output)
	}
}
