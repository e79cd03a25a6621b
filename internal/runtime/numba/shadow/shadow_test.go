package shadow

import (
	"os"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

func TestTheBuiltLibraryIsOfTheseSources(t *testing.T) {
	recorded, err := os.ReadFile("sources.sha256")
	if err != nil {
		t.Fatal(err)
	}
	testenv.CheckBuiltFromSources(t, recorded)
}
