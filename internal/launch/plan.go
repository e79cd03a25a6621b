package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/regularfile"
	"github.com/dap-numba/dap-numba/internal/source"
)

// Plan is a checked launch. Runtimes may add to its environment before the process starts.
type Plan struct {
	Arguments
	Environment Environment
	Paths       *source.Paths
	// Dir is the program's working directory.
	Dir string
	// ProgramPath is the script or the executable; empty for a module or code.
	ProgramPath string
	IsPython    bool
	// TempDir is private to this session, and is removed by Close.
	TempDir string
	// Adopted means that the TempDir belongs to a program that may outlive us, as when an attach has found it. Close leaves it.
	Adopted bool
	// Unattended means that the program will run with no debugger, until one attaches.
	Unattended bool
	// Warnings are for the user.
	Warnings []string

	argv    []string
	janitor *janitor
	hold    *os.File
}

// NewPlan checks that the program can be started.
func NewPlan(arguments Arguments) (*Plan, error) { return NewPlanIn(arguments, os.Environ()) }

// NewPlanIn is NewPlan, with other environment variables to inherit than our own.
func NewPlanIn(arguments Arguments, inherited []string) (*Plan, error) {
	plan := &Plan{Arguments: arguments, Paths: source.NewPaths(arguments.PathMappings)}
	if err := plan.locate(); err != nil {
		return nil, err
	}
	if err := plan.makeEnvironment(inherited); err != nil {
		return nil, err
	}
	if err := plan.checkShellArgs(); err != nil {
		return nil, err
	}
	if err := plan.chooseCommand(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(append(plan.Environment.List(), plan.argv...), func(text string) bool { return strings.Contains(text, "\x00") }) {
		return nil, errors.New("an argument or environment variable contains a zero byte")
	}
	if err := plan.makeTempDir(); err != nil {
		return nil, err
	}
	if !plan.NoDebug {
		plan.Environment[dirVariable] = plan.TempDir
	}
	return plan, nil
}

// locate settles the working directory and the program's path.
func (p *Plan) locate() (err error) {
	if p.Dir, err = filepath.Abs(p.Paths.ToDebuggee(p.Cwd)); err != nil {
		return err
	}
	if info, err := os.Stat(p.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("the working directory %s does not exist", p.Dir)
	}
	if p.Program == "" {
		return nil
	}
	p.Program = p.Paths.ToDebuggee(p.Program)
	p.ProgramPath = within(p.Dir, p.Program)
	if _, err := os.Stat(p.ProgramPath); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the program %s does not exist", p.ProgramPath)
	} else if err != nil {
		return fmt.Errorf("cannot open the program: %w", err)
	}
	if p.Cwd == "" { // as in debugpy
		p.Dir, p.Program = filepath.Dir(p.ProgramPath), p.ProgramPath
	}
	return nil
}

// Absolute completes a path that is relative to the program's working directory.
func (p *Plan) Absolute(path string) string { return within(p.Dir, path) }

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (p *Plan) chooseCommand() error {
	target := []string{p.Program}
	if p.Module != "" {
		target = []string{"-m", p.Module}
	} else if len(p.Code) > 0 {
		target = []string{"-c", strings.Join(p.Code, "\n")}
	} else if isExecutableImage(p.ProgramPath) {
		if !canExecute(p.ProgramPath) {
			return fmt.Errorf("the program %s is not executable: chmod +x it", p.ProgramPath)
		}
		p.argv = append(target, p.Args...)
		return nil
	} else if language, ok := compiledSources[filepath.Ext(p.Program)]; ok {
		return fmt.Errorf("%s is %s source: launch the program that runs it", p.Program, language)
	} else if filepath.Ext(p.Program) == ".ipynb" {
		return fmt.Errorf("%s is a notebook: use `dap-numba run`, or the kernel that `dap-numba kernel install` adds", p.Program)
	}
	python, err := p.findPython()
	if err != nil {
		return err
	}
	p.IsPython, p.argv = true, slices.Concat(python, p.PythonArgs, target, p.Args)
	return nil
}

var compiledSources = map[string]string{".c": "C", ".cc": "C++", ".cpp": "C++", ".cl": "OpenCL"}

func isExecutableImage(path string) bool {
	const magic = "\x7fELF"
	file, _, err := regularfile.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, len(magic))
	_, err = file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// IsTemporary reports whether a file lies in TempDir, where it means nothing to the user.
func (p *Plan) IsTemporary(path string) bool {
	return strings.HasPrefix(p.Paths.Real(path), p.Paths.Real(p.TempDir)+string(filepath.Separator))
}

// Name is what to call the process.
func (p *Plan) Name() string { return cmp.Or(p.CoreFile, p.ProgramPath, p.Module, "-c") }

// Command describes the process, apart from its streams.
func (p *Plan) Command() backend.Command {
	if p.IsAttach() {
		return backend.Command{}
	}
	return backend.Command{Path: within(p.Dir, p.argv[0]), Args: p.argv, Env: p.Environment.List(), Dir: p.Dir}
}
