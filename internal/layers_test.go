package internal_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// The direction of imports is held by depguard, in .golangci.yml. This holds what an import cannot show.
func TestLayersDoNotNameWhatLiesBehindTheirInterfaces(t *testing.T) {
	for folder, names := range map[string]string{
		"../adapter": "debugpy|pydevd",
		"engine":     "numba|opencl|pocl|intel\\b|llvm|python|debugpy|runtime/",
	} {
		forbidden := regexp.MustCompile("(?i)" + names)
		files := 0
		err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			files++
			text, err := fs.ReadFile(os.DirFS(folder), path)
			for i, line := range strings.Split(string(text), "\n") {
				if name := forbidden.FindString(strings.ReplaceAll(line, "dap-numba", "")); name != "" {
					t.Errorf("%s/%s:%d names %s", folder, path, i+1, name)
				}
			}
			return err
		})
		if err != nil || files == 0 {
			t.Errorf("%s has %d files: %v", folder, files, err)
		}
	}
}
