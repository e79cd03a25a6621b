package launch

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	pythonName = regexp.MustCompile(`^(python|pypy)[0-9.]*[a-z]?(-dbg)?$`)
	// Of Python's options, these keep it from PYTHONPATH or from sitecustomize.
	isolating = regexp.MustCompile(`^-[bBdiOPqsuvx]*[EIS]`)
)

// HasLauncher reports whether the interpreter is some other program, such as uv or a script. That may start
// Python as a process of its own.
func (p *Plan) HasLauncher() bool {
	if !p.IsPython || p.IsAttach() || p.NoDebug {
		return false
	}
	path := p.Paths.Real(p.Command().Path)
	return !pythonName.MatchString(filepath.Base(path)) || !isExecutableImage(path)
}

// Target is the word of Python's command line that names the script or the module, or is the code.
func (p *Plan) Target() string { return p.argv[len(p.argv)-len(p.Args)-1] }

// Following describes the Python process that the launcher has started, and that waits to be attached to.
func (p *Plan) Following(pid int) *Plan {
	following := *p
	following.ProcessID = ProcessID(pid)
	following.Adopted = true
	following.janitor = nil
	return &following
}

// WhyNoAgent explains a Python program that has ended without loading the agent.
func (p *Plan) WhyNoAgent() string {
	const fact = "The debugger's agent was not loaded"
	options := slices.Concat(p.Python[min(len(p.Python), 1):], p.PythonArgs)
	if !p.IsPython {
		options = p.Args
	}
	switch i := slices.IndexFunc(options, isolating.MatchString); {
	case i >= 0:
		return fact + ". Python must run without -E, -I and -S, and was given " + options[i] + "."
	case p.HasLauncher():
		return fact + ": " + strings.Join(p.argv[:max(len(p.Python), 1)], " ") + " started no Python on this machine that took it from PYTHONPATH."
	}
	return fact + " before the program ended."
}
