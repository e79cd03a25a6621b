package numba

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

func importCircle(t *testing.T, dir string) string {
	testenv.New.Require(t)
	output, err := exec.Command(testenv.New.Python, "-B", filepath.Join("testdata", "import_circle.py"), dir).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestTheAgentsImportsPointOneWay(t *testing.T) {
	if circle := importCircle(t, filepath.Join("agent", "_dap_numba")); circle != "" {
		t.Errorf("these modules import each other: %s", circle)
	}
}

func TestACircleOfImportsIsFound(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"package/a.py": {Data: []byte("def late():\n    from . import b\n")},
		"package/b.py": {Data: []byte("from .c import name\n")},
		"package/c.py": {Data: []byte("import package.a\n")},
		"package/d.py": {Data: []byte("from . import a\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	if circle := importCircle(t, filepath.Join(dir, "package")); circle != "a b c" {
		t.Errorf("the circle is %q", circle)
	}
}
