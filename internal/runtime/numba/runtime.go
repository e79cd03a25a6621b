// Package numba debugs the code that Numba compiles.
//
// Numba's own debug information is wrong too often to build on. So an agent, in the folder of that
// name, hooks the compiler inside the debuggee. Each function that it builds has a marker, a NOP, at
// each of CPython's line events, and keeps a record on its stack of the current line and of every
// local. This package finds the markers and reads the records.
//
// Most functions also have a fast copy, without markers, which runs until we raise one of its flags.
package numba

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/numba/forked"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Runtime sees into the code that Numba compiles, and the interpreter that calls it.
type Runtime struct {
	native  *native.Runtime
	notices []string
	plan    *launch.Plan
	agent   *agent // nil unless the program is Python
	// foreignAgent says why the agent that an attach has found cannot be used.
	foreignAgent    string
	hasNewerRecords bool
	// hasExplainedKeeping is for a notice that is given once.
	hasExplainedKeeping bool
	// checks are those that were on at the last Look.
	checks check.Set
	// stripped, if set, says why no compiled code can be heard of.
	stripped string

	// What the agent has reported.
	hooked      bool
	jitDisabled bool
	unsupported string
	python      *pythonLayout
	reentry     *reentry
	troubles    []event
	spots       spots
	interpreted map[string]bool // the replaced functions whose Python the program has reached, by name

	// presumedCompiled names the replaced functions for whose breakpoints debugpy was not started.
	presumedCompiled map[string]bool
	outlines         map[[sha256.Size]byte]outline // by the text

	interpreter interpreter
	copies      forked.Copies

	// A function is linked again into each of its callers' objects, with the same description.
	records map[string]*record
	// split has the marked copy of each function that has a fast one, by its id.
	split map[string]*function
}

var (
	_ engine.Runtime     = (*Runtime)(nil)
	_ engine.Rebuilder   = (*Runtime)(nil)
	_ engine.Router      = (*Runtime)(nil)
	_ engine.Interpreter = (*Runtime)(nil)
	_ engine.Successor   = (*Runtime)(nil)
)

// NewRuntime reads the code that the agent did not build through the runtime for C.
func NewRuntime(c *native.Runtime) *Runtime {
	return &Runtime{
		native: c, interpreted: map[string]bool{}, presumedCompiled: map[string]bool{},
		outlines: map[[sha256.Size]byte]outline{}, spots: spots{},
	}
}

// Prepare implements engine.Runtime.
func (r *Runtime) Prepare(plan *launch.Plan) (err error) {
	r.plan, r.records, r.split = plan, map[string]*record{}, map[string]*function{}
	if plan.IsAttach() {
		r.adoptAgent()
	} else if plan.IsPython || strings.HasPrefix(filepath.Base(plan.ProgramPath), "python") {
		r.agent, err = installAgent(plan)
	}
	return err
}

func (r *Runtime) adoptAgent() {
	var err error
	if r.agent, err = findAgent(r.plan); err != nil {
		r.foreignAgent = foreignAgentNotice(err)
		r.notices = append(r.notices, r.foreignAgent)
	}
}

// Begin names the process, before any of it runs under our control.
func (r *Runtime) Begin(pid int) {
	if r.agent != nil {
		r.agent.pid = pid
	}
}

// Expect implements engine.Runtime.
func (r *Runtime) Expect(files []string) error {
	if r.agent == nil {
		return nil
	}
	return r.agent.expect(files)
}

// Look implements engine.Rebuilder.
func (r *Runtime) Look(interest engine.Interest) {
	if r.agent == nil {
		return
	}
	r.explainLateChecks(interest.Checks &^ r.checks)
	r.checks = interest.Checks
	if err := r.agent.look(interest); err != nil {
		r.notices = append(r.notices, fmt.Sprintf("A prange loop with a breakpoint may stay parallel: %v", err))
	}
	r.lookInLibraries(interest)
}

// Load implements engine.Runtime.
func (r *Runtime) Load(module *symbols.Module) engine.Code {
	r.interpreter.note(module)
	if strings.HasPrefix(filepath.Base(module.Path), "libllvmlite") && r.plan.ProcessID != 0 && r.agent == nil && r.foreignAgent == "" {
		r.notices = append(r.notices, stockNotice)
	}
	r.checkLLVM(module)
	if module.Path != "" {
		return typingStopIn(module)
	}
	if module.Debug() == nil {
		return nil
	}
	c := &code{runtime: r, paths: r.plan.Paths, split: r.split}
	hasFastCode := false
	for _, unit := range module.Debug().Units {
		hasFastCode = hasFastCode || unit.Producer() == producer
		for _, candidate := range unit.Functions() {
			if f := r.recognise(module, candidate); f != nil {
				c.functions = append(c.functions, f)
			}
		}
	}
	if c.functions == nil && !hasFastCode && !r.hasNewerRecords {
		return r.stockCode(module)
	}
	return c
}

// Notices implements engine.Runtime.
func (r *Runtime) Notices() (notices []string) {
	r.hearAgent()
	notices, r.notices = r.notices, nil
	return notices
}

func (r *Runtime) hearAgent() {
	if r.agent == nil {
		return
	}
	for _, news := range r.agent.newEvents() {
		switch {
		case news.Notice != "":
			r.notices = append(r.notices, news.Notice)
		case news.Spot != nil:
			r.spots[news.Spot.Number] = *news.Spot
		case news.Trouble != "":
			r.troubles = append(r.troubles, news)
		case news.Unsupported != "":
			r.unsupported = news.Unsupported + ", so Numba code has no variables, and breakpoints only if it is compiled with debug=True."
			r.notices = append(r.notices, r.unsupported)
		case news.Hooked:
			r.hooked, r.jitDisabled, r.python, r.reentry = true, news.JITDisabled, news.Python, news.Reentry
		case news.Interpreted != nil:
			r.noteInterpreted(news.Interpreted.Name, news.Interpreted.Waits)
		}
	}
}
