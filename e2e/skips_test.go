package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	earlyEnd = regexp.MustCompile(`^\s*((?:\[[^]]*\]\s*)*)(skip|stop)\b`)
	// variants are the conditions that choose among the runs of a scenario, and say nothing of the machine.
	variants = regexp.MustCompile(`^\[!?(new|old|intel|vscode|neovim|nobody|pocl-[0-9.]+)\]$`)
)

// endsQuietly reports whether a line could keep CI from ever running the rest of its scenario.
func endsQuietly(line string) bool {
	match := earlyEnd.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	conditions := strings.Fields(match[1])
	return len(conditions) == 0 || slices.ContainsFunc(conditions, func(c string) bool { return !variants.MatchString(c) })
}

func TestScenariosSkipOnlyVariants(t *testing.T) {
	for line, want := range map[string]bool{"skip": true, "[!exec:g++] skip": true, "[old] [!cores] stop": true, "[old] stop": false} {
		if endsQuietly(line) != want {
			t.Fatalf("%q is misjudged", line)
		}
	}
	files, err := filepath.Glob(filepath.Join("testdata", "*", "*.txt"))
	if len(files) == 0 {
		t.Fatal("there are no scenarios: ", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		check(t, err)
		for line := range strings.Lines(string(txtar.Parse(data).Comment)) {
			if endsQuietly(line) {
				t.Errorf("%s: use `unmet`, which fails in CI, in place of %s", file, line)
			}
		}
	}
}
