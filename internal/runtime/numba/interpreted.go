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

// OfferDebugpy lets debugpy be started. Only then is expect asked for the port that it is to connect to.
func (r *Runtime) OfferDebugpy(token string, expect func() (port int, err error)) {
	r.agent.inviteDebugpy = func() error {
		port, err := expect()
		if err != nil {
			return err
		}
		r.agent.settings.Debugpy = &debugpySettings{port, token, r.plan.DebugpyPath}
		return r.agent.writeSettings()
	}
}

// CanStepOut reports whether a step can go on in the interpreter.
func (r *Runtime) CanStepOut() bool {
	return r.agent != nil && r.agent.inviteDebugpy != nil && r.reentry != nil && (r.reentry.HasDebugpy || r.plan.DebugpyPath != "")
}

// Reentry implements engine.Successor.
func (r *Runtime) Reentry() []byte {
	if !r.CanStepOut() {
		return nil
	}
	return reentryCode(*r.reentry)
}

// PrepareReentry implements engine.Successor.
func (r *Runtime) PrepareReentry() error { return r.agent.inviteDebugpy() }

// Errand is a request to the agent, as the name of a file whose presence makes it.
type Errand string

// The errands. Both start debugpy.
const (
	// AwaitBreakpoints holds the main thread until the errand is withdrawn.
	AwaitBreakpoints Errand = "breakpoints"
	// EndStep stops the main thread.
	EndStep Errand = "step"
)

// Ask has the main thread run an errand, as soon as it is in the interpreter. The signal is one that
// does nothing if the agent has yet to start, in which case that looks for the files itself.
func (r *Runtime) Ask(errand Errand) error {
	if err := r.agent.leaveErrand(errand); err != nil {
		return err
	}
	return syscall.Tgkill(r.agent.pid, r.agent.pid, syscall.SIGURG)
}

func (a *agent) leaveErrand(errand Errand) error {
	if err := a.inviteDebugpy(); err != nil {
		return err
	}
	return a.write(a.own(string(errand)), nil)
}

// Withdraw ends an errand.
func (r *Runtime) Withdraw(errand Errand) {
	_ = os.Remove(filepath.Join(r.agent.dir, r.agent.own(string(errand)))) // it may be done already
}
