package doctor

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dap-numba/dap-numba/internal/launch"
)

//go:embed programs/*.py
var programs embed.FS

// patience bounds each program. A first import from a network disk can take a minute.
const patience = 3 * time.Minute

// survey is what programs/survey.py prints.
type survey struct {
	Python                              string
	Numba, Pyopencl, Debugpy, Ipykernel library
}

type library struct {
	Missing bool
	Error   string
	Version string
	Off     bool     // of Numba
	Devices []device // of pyopencl
}

func (e *examination) checkPython(ctx context.Context, python string) finding {
	arguments := launch.Defaults()
	arguments.Module = "site" // any will do: the plan is only for its interpreter and its folder
	if python != "" {
		arguments.Python = launch.Words{python}
	}
	var err error
	if e.plan, err = launch.NewPlan(arguments); err == nil {
		err = os.CopyFS(e.plan.TempDir, programs)
	}
	if err != nil {
		return finding{broken, err.Error(), "Activate your environment, or name its interpreter " + e.choosing + "."}
	}
	output, err := outputOf(ctx, e.python(), e.program("survey.py"))
	var found survey
	if err == nil && (json.Unmarshal([]byte(lastLine(output)), &found) != nil || found.Python == "") {
		err = errors.New("it is not Python")
	}
	if err != nil {
		return finding{broken, fmt.Sprintf("%s cannot be used: %v", e.python(), err), "Name the interpreter of a working environment " + e.choosing + "."}
	}
	e.survey = &found
	return finding{good, found.Python + " at " + e.python(), ""}
}

func (e *examination) python() string { return e.plan.Command().Path }

func (e *examination) program(name string) string {
	return filepath.Join(e.plan.TempDir, "programs", name)
}

// install says how to add a package to the interpreter's environment.
func (e *examination) install(name string) string {
	prefix := filepath.Dir(filepath.Dir(e.python()))
	if _, err := os.Stat(filepath.Join(prefix, "conda-meta")); err == nil {
		return fmt.Sprintf("conda install --prefix %s -c conda-forge %s", prefix, name)
	}
	if prefix == "/usr" { // pip refuses to change the system's Python
		return "sudo apt install python3-" + name + " (or your distribution's equivalent)"
	}
	return e.python() + " -m pip install " + name
}

func (e *examination) checkNumba(ctx context.Context) finding {
	switch numba := e.survey.Numba; {
	case numba.Missing:
		return finding{absent, "This interpreter has no Numba.", "Name another " + e.choosing + ", or run: " + e.install("numba")}
	case numba.Error != "":
		return finding{broken, "Importing it fails: " + numba.Error, "Install it again, with a NumPy that it supports: " + e.install("numba")}
	case numba.Off:
		return finding{broken, "Numba " + numba.Version + " is set to compile nothing.", "Unset NUMBA_DISABLE_JIT, or remove disable_jit from .numba_config.yaml."}
	default:
		return e.try(ctx, "compiled.py", numba.Version, "a compiled function",
			"Numba 0.68 on Python 3.12 and Numba 0.56 on Python 3.11 are known to work.")
	}
}

func (e *examination) checkDebugpy() finding {
	if version := e.survey.Debugpy.Version; version != "" {
		return finding{good, version + ", for stopping in interpreted Python.", ""}
	}
	return finding{absent, strings.TrimSpace("Without it only compiled code stops. " + e.survey.Debugpy.Error),
		"VS Code's Python Debugger extension supplies it. Otherwise run: " + e.install("debugpy")}
}

// outputOf runs a program. It gives its standard output even if it fails.
func outputOf(ctx context.Context, path string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it did not finish within %v", patience))
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, path, args...)
	command.Stdout, command.Stderr, command.WaitDelay = &stdout, &stderr, time.Second
	err := command.Run()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if complaint := lastLine(stderr.String()); err != nil && complaint != "" {
		err = errors.New(complaint)
	}
	return stdout.String(), err
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
