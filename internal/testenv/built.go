package testenv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// CheckBuiltFromSources holds what sha256sum wrote at a build to the files in the test's folder "source".
func CheckBuiltFromSources(t testing.TB, recorded []byte) {
	t.Helper()
	sources, _ := filepath.Glob("source/*") // the pattern is well formed
	var current strings.Builder
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&current, "%x  %s\n", sha256.Sum256(text), filepath.Base(source))
	}
	if string(recorded) != current.String() {
		t.Errorf("the sources have changed: run `go generate`. They were\n%sand are\n%s", recorded, &current)
	}
}
