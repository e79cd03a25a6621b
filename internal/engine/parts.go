package engine

import (
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/breakpoints"
	"github.com/dap-numba/dap-numba/internal/engine/stepping"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/engine/traps"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// parts are the engine's packages, at work on one process. None is ever replaced, so the types here
// share them, and each keeps its own state to itself.
type parts struct {
	host   debugger.Host
	plan   *launch.Plan
	target *target.Target

	breakpoints *breakpoints.Table
	watchpoints *breakpoints.Watchpoints
	exceptions  *breakpoints.Exceptions
	faults      *breakpoints.Faults
	stepper     *stepping.Stepper
	traps       *traps.Set
	guards      *traps.Guards
	counters    *traps.Counters
	// halts is filled in as traps are planted.
	halts traps.Addresses
	// keepsDebugBuild means that no call is to run optimised code.
	keepsDebugBuild bool
}

func newParts(host debugger.Host, plan *launch.Plan, t *target.Target) *parts {
	set := traps.NewSet(t.Process)
	return &parts{
		host:        host,
		plan:        plan,
		target:      t,
		breakpoints: breakpoints.NewTable(host, plan, t),
		watchpoints: breakpoints.NewWatchpoints(host, t),
		exceptions:  breakpoints.NewExceptions(t),
		faults:      breakpoints.NewFaults(t),
		stepper:     stepping.New(t, set, host.Notice),
		traps:       set,
		guards:      traps.NewGuards(t),
		counters:    traps.NewCounters(t.Process, host),
		halts:       traps.Addresses{},
	}
}

// status finds a breakpoint of either kind.
func (p *parts) status(breakpoint *debugger.Breakpoint) (status debugger.Status, exists bool) {
	if breakpoint.Data != nil {
		return p.watchpoints.Status(breakpoint)
	}
	return p.breakpoints.Status(breakpoint)
}

func (p *parts) summariseChecks() {
	if !p.exceptions.HasChecked() {
		return
	}
	summary := check.Summary{Counts: []check.Count{}, Unchecked: []string{}}
	for _, checker := range target.RuntimesThatAre[Checker](p.target.Runtimes) {
		summary.Add(checker.Summary())
	}
	p.host.Checked(summary)
}

func (p *parts) passOnNotices() {
	for _, runtime := range p.target.Runtimes {
		for _, notice := range runtime.Notices() {
			p.host.Notice(notice)
		}
	}
}
