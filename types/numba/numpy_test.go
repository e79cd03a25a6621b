package numba_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// TestAgainstNumPy decodes the bytes of each of testdata/cases.py's values, and compares the text.
func TestAgainstNumPy(t *testing.T) {
	testenv.New.Require(t)
	command := exec.Command(testenv.New.Python, "-B", filepath.Join("testdata", "cases.py"))
	command.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(testenv.Root(), "e2e", "testdata", "lib"))
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var groups []struct {
		Name   string
		Types  *numba.Catalogue
		Memory []byte
		Texts  map[uint64]string // by address
	}
	if err := json.Unmarshal(output, &groups); err != nil || len(groups) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, group := range groups {
		wrong := 0
		for addr, want := range group.Texts {
			got := types.Summary(group.Types.Type(1).At(types.Bytes{Data: group.Memory}, addr), types.Style{Width: 10_000})
			if got != want {
				if wrong++; wrong <= 3 {
					t.Errorf("%s: got %s, want %s", group.Name, got, want)
				}
			}
		}
	}
}
