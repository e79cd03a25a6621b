// Package helpers carries the three small C programs that debugging kernels takes. Each is described in its source.
//
// They are committed in their built form, so that `go install` needs no C compiler.
package helpers

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
)

//go:generate ./compile

//go:embed built
var built embed.FS

// The helpers' names.
const (
	Layer   = "layer.so"
	Builder = "builder"
	Replay  = "replay"
)

// Install writes a helper into a folder, unless it is there already, and gives its path.
func Install(name, dir string) (string, error) {
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return path, err
	}
	program, err := built.ReadFile("built/" + name)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, program, 0o700)
}
