package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

func TestFailureSparesTheOlderFile(t *testing.T) {
	// Only its first half can be read, so some blocks are written before the failure.
	view := types.Strided{
		Memory: types.Bytes{Data: make([]byte, 1<<19)}, Element: types.IntType{Layout: types.Layout{Bytes: 1}}, Shape: []int64{1 << 20}, Strides: []int64{1},
	}
	numbers, _ := view.Numbers()
	for extension := range formats {
		path := filepath.Join(t.TempDir(), "a"+extension)
		if err := os.WriteFile(path, []byte("older"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Save(path, grid.Array{Numbers: numbers}, grid.Work{Context: t.Context(), Progress: func(float64) {}})
		if err == nil || !strings.Contains(err.Error(), "cannot read memory") {
			t.Errorf("%s: got %v", extension, err)
		}
		kept, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); string(kept) != "older" || len(files) != 1 {
			t.Errorf("%s: the file holds %.20q, among %v", extension, kept, files)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	for text, want := range map[string]string{`=A1`: `"'=A1"`, ` @x`: `"' @x"`, `a="b",c`: `"a=""b"",c"`} {
		if got := quote(text); got != want {
			t.Errorf("%s became %s, not %s", text, got, want)
		}
	}
}
