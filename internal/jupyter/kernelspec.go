package jupyter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// kernelspec is the content of a kernel.json.
type kernelspec struct {
	Argv        []string `json:"argv"`
	DisplayName string   `json:"display_name"`
	Language    string   `json:"language"`
	// InterruptMode keeps VS Code from sending SIGINT to every descendant.
	InterruptMode string `json:"interrupt_mode"`
	Metadata      struct {
		// Debugger enables JupyterLab's button.
		Debugger bool `json:"debugger"`
		IsOurs   bool `json:"dap-numba"`
	} `json:"metadata"`
}

var kernelName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// Install writes a kernelspec for a command, and gives its folder. With no prefix, it is the user's own.
func Install(name, prefix string, command []string) (string, error) {
	if name = strings.ToLower(name); !kernelName.MatchString(name) {
		return "", fmt.Errorf("a kernel's name has only ASCII letters, digits and . _ -, and so cannot be %q", name)
	}
	data, err := dataDir(prefix)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(data, "kernels", name)
	path := filepath.Join(dir, "kernel.json")
	if err := checkReplaceable(path); err != nil {
		return "", err
	}
	spec := kernelspec{Argv: append(command, "-f", "{connection_file}"), DisplayName: "Python (" + name + ")", Language: "python", InterruptMode: "message"}
	spec.Metadata.Debugger, spec.Metadata.IsOurs = true, true
	text, err := json.MarshalIndent(spec, "", " ")
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	return dir, os.WriteFile(path, append(text, '\n'), 0o644)
}

func dataDir(prefix string) (string, error) {
	if prefix != "" {
		return filepath.Abs(filepath.Join(prefix, "share", "jupyter"))
	}
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}

func checkReplaceable(path string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var old kernelspec
	if err == nil && (json.Unmarshal(text, &old) != nil || !old.Metadata.IsOurs) {
		return fmt.Errorf("%s is another kernel's: choose another --name", path)
	}
	return err
}
