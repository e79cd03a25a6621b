package shadow

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheBuiltLibraryIsOfTheseSources(t *testing.T) {
	recorded, err := os.ReadFile("sources.sha256")
	if err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob("source/*")
	var wanted []string
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		wanted = append(wanted, fmt.Sprintf("%x  %s\n", sha256.Sum256(text), filepath.Base(source)))
	}
	if string(recorded) != strings.Join(wanted, "") {
		t.Error("the sources have changed: run `go generate`")
	}
}
