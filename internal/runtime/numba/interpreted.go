package numba

import (
	"os"
	"path/filepath"
	"syscall"
)

// debugpySettings tell the agent where to connect debugpy.
type debugpySettings struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
	Path  string `json:"path"`
}

// reentry holds the addresses that agent/_dap_numba/reentry.py reports.
type reentry struct {
	Fetch, Call, Restore uint64
	HasDebugpy           bool
}

// HasAgent reports whether the program is a Python that can start debugpy.
func (r *Runtime) HasAgent() bool { return r.agent != nil }

// Offer lets debugpy be started. Only then is expect asked for the port that it is to connect to.
func (r *Runtime) Offer(token string, expect func() (port int, err error)) {
	r.agent.inviteDebugpy = func() error {
		port, err := expect()
		if err != nil {
			return err
		}
		r.agent.settings.Debugpy = &debugpySettings{port, token, r.plan.DebugpyPath}
		return r.agent.writeSettings()
	}
}

// canStepOut reports whether a step can go on in the interpreter.
func (r *Runtime) canStepOut() bool {
	return r.agent != nil && r.agent.inviteDebugpy != nil && r.reentry != nil && (r.reentry.HasDebugpy || r.plan.DebugpyPath != "")
}

// Reentry implements engine.Successor.
func (r *Runtime) Reentry() []byte {
	if !r.canStepOut() {
		return nil
	}
	return reentryCode(*r.reentry)
}

// PrepareReentry implements engine.Successor.
func (r *Runtime) PrepareReentry() error { return r.agent.inviteDebugpy() }

// AddModule puts a module in the agent's package, and gives its full name.
func (r *Runtime) AddModule(name string, text []byte) (string, error) {
	const agentPackage = "_dap_numba"
	return agentPackage + "." + name, r.agent.write(filepath.Join(agentPackage, name+".py"), text)
}

// errand is a request to the agent, as the name of a file whose presence makes it. Each starts debugpy.
type errand string

const (
	awaitBreakpoints errand = "breakpoints"
	endStep          errand = "step"
)

// HoldMainThread starts debugpy, and holds the thread until ReleaseMainThread.
func (r *Runtime) HoldMainThread() {
	_ = r.agent.ask(awaitBreakpoints) // it fails if the program has ended
}

// ReleaseMainThread does nothing if it is not held.
func (r *Runtime) ReleaseMainThread() { r.agent.withdraw(awaitBreakpoints) }

// StopMainThread starts debugpy, and has it end a step of that thread.
func (r *Runtime) StopMainThread() {
	if r.canStepOut() {
		_ = r.agent.ask(endStep) // failing that, the step ends in the next compiled function
	}
}

// CancelStop takes back a StopMainThread that has yet to happen.
func (r *Runtime) CancelStop() { r.agent.withdraw(endStep) }

// ask has the main thread run an errand, as soon as it is in the interpreter. The signal is one that
// does nothing if the agent has yet to start, in which case that looks for the files itself.
func (a *agent) ask(wanted errand) error {
	if err := a.leaveErrand(wanted); err != nil {
		return err
	}
	return syscall.Tgkill(a.pid, a.pid, syscall.SIGURG)
}

func (a *agent) leaveErrand(wanted errand) error {
	if err := a.inviteDebugpy(); err != nil {
		return err
	}
	return a.write(a.own(string(wanted)), nil)
}

func (a *agent) withdraw(unwanted errand) {
	_ = os.Remove(filepath.Join(a.dir, a.own(string(unwanted)))) // it may be done already
}
