package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// findPython gives the interpreter's absolute path, then any options given with it. Links are left
// alone, because a virtual environment is recognised by the link's own place.
func (p *Plan) findPython() ([]string, error) {
	if len(p.Python) > 0 {
		path, err := p.namedPython(p.Python[0])
		return append([]string{path}, p.Python[1:]...), err
	}
	roots := []string{p.Environment["VIRTUAL_ENV"], p.Environment["CONDA_PREFIX"], filepath.Join(p.Dir, ".venv")}
	if p.ProgramPath != "" {
		roots = append(roots, filepath.Join(filepath.Dir(p.ProgramPath), ".venv"))
	}
	for _, root := range roots {
		if path := p.Absolute(filepath.Join(root, "bin", "python")); root != "" && canExecute(path) {
			return []string{path}, nil
		}
	}
	if path := p.searchPath("python3"); path != "" {
		return []string{path}, nil
	}
	return nil, errors.New(`no Python interpreter was found: there is no active environment, no .venv, ` +
		`and no python3 on PATH. Name one with "python" (--python on the command line)`)
}

func (p *Plan) namedPython(name string) (string, error) {
	if !strings.Contains(name, "/") {
		if path := p.searchPath(name); path != "" {
			return path, nil
		}
		return "", fmt.Errorf("the Python interpreter %s is not on PATH", name)
	}
	path := p.Absolute(name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the Python interpreter %s does not exist", path)
	}
	if !canExecute(path) {
		return "", fmt.Errorf("the Python interpreter %s is not an executable file", path)
	}
	return path, nil
}

// searchPath uses the program's PATH, which exec.LookPath cannot.
func (p *Plan) searchPath(name string) string {
	for _, dir := range filepath.SplitList(p.Environment["PATH"]) {
		if path := filepath.Join(p.Absolute(dir), name); canExecute(path) {
			return path
		}
	}
	return ""
}

func canExecute(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil
}
