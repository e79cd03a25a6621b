package helpers

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheBuiltHelpersAreOfTheseSources(t *testing.T) {
	recorded, err := built.ReadFile("built/sources.sha256")
	if err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob("source/*")
	if count := strings.Count(string(recorded), "\n"); count != len(sources) {
		t.Errorf("they were built from %d files, and there are %d: run `go generate`", count, len(sources))
	}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(recorded), fmt.Sprintf("%x  %s\n", sha256.Sum256(text), filepath.Base(source))) {
			t.Errorf("%s has changed: run `go generate`", source)
		}
	}
}
