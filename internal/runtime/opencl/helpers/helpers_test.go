package helpers

import (
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

func TestTheBuiltHelpersAreOfTheseSources(t *testing.T) {
	recorded, err := built.ReadFile("built/sources.sha256")
	if err != nil {
		t.Fatal(err)
	}
	testenv.CheckBuiltFromSources(t, recorded)
}
