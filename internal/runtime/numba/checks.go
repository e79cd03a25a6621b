package numba

import (
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/types"
)

// Checks are compiled into the user's functions by the agent: see agent/_dap_numba/checks.

const (
	// A check has failed, and the first scratch word points to its details. The code comes here only if it
	// finds a trap on a switch, which it never runs.
	finding     siteKind = "finding"
	checkSwitch siteKind = "check switch"

	// needRebuild are the checks for which functions are compiled again. The nan filter has tests in every build.
	needRebuild = check.All &^ (check.Barrier | check.NaN)
)

var _ engine.Checker = (*Runtime)(nil)

// isWanted is for a marker of either kind of NaN, or of a finding. The nan filter stops where one is stored, and
// where it is made only if that line stores none. The launch's check stops only where it is made.
func (m marker) isWanted(checks, fromLaunch check.Set) bool {
	stopsAtStores := checks.Has(check.NaN) && !fromLaunch.Has(check.NaN)
	if m.Kind == nanStored || m.Kind == nanSwitch {
		return stopsAtStores
	}
	return (m.Kind == finding || m.Kind == checkSwitch) && checks.Has(m.Check) && (!m.IsStored || !stopsAtStores)
}

func (r *Runtime) findingAt(a *activation, at *site) engine.Exception {
	r.hearAgent()
	fault, isKnown := r.spots[at.Spot]
	addr, err := types.ReadUint(a.mem, a.addr+a.Scratch, 8)
	if !isKnown || err != nil {
		return engine.Found(check.Finding{Check: at.Check, Message: "<unavailable: the agent's description of it is lost>"})
	}
	return engine.Found(details{r.spots, a.mem, addr}.finding(fault))
}

// explainLateChecks is for filters that have been switched on since the last call.
func (r *Runtime) explainLateChecks(added check.Set) {
	switch added &= needRebuild; {
	case added == 0:
	case r.agent.version < 2:
		r.notices = append(r.notices, "Numba code cannot be checked in a job that an earlier dap-numba started.")
	case len(r.records) > 0:
		r.notices = append(r.notices, fmt.Sprintf("Numba functions are compiled again to check for %s, once the main thread is "+
			"back in Python. That takes effect from each one's next call, except in ufuncs and cfuncs that have been built.", added))
	}
}

// Summary implements engine.Checker. The counts are in a file that the process had mapped.
func (r *Runtime) Summary() (summary check.Summary) {
	if r.agent == nil {
		return summary
	}
	r.hearAgent()
	if r.unsupported != "" {
		summary.Unchecked = append(summary.Unchecked, r.unsupported)
	}
	if r.jitDisabled {
		summary.Unchecked = append(summary.Unchecked, "Numba functions, as NUMBA_DISABLE_JIT leaves them to the interpreter.")
	}
	counts, _ := os.ReadFile(filepath.Join(r.agent.dir, r.agent.own("ledger"))) // there is none unless Numba was imported
	for _, number := range slices.Sorted(maps.Keys(r.spots)) {
		if number >= uint64(len(counts)/8) {
			break
		}
		switch one, times := r.spots[number], binary.LittleEndian.Uint64(counts[8*number:]); {
		case times == 0:
		case one.Check != 0:
			summary.Counts = append(summary.Counts, check.Count{Check: one.Check.Kind().Name, File: one.File, Line: one.Line, Times: times})
		case one.Unchecked != "":
			summary.Unchecked = append(summary.Unchecked, one.Unchecked)
		case one.IsChecked:
			summary.Functions++
		}
	}
	return summary
}
