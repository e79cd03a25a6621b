package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/engine/traps"
)

// plant gives the stopped process the traps, guards and watches that the parts want, or none of
// theirs if it is to stop no more.
func (p *parts) plant(stopsNoMore bool) {
	index := p.target.Modules.Index()
	if !p.traps.IsStale() || index == nil {
		return
	}
	wanted := traps.Addresses{}
	wanted.Add(slices.Collect(index.Hooks())...)
	p.watchpoints.Sync()
	var guardFailure error
	if stopsNoMore {
		p.declare(Interest{})
	} else {
		p.declare(p.interest())
		guardFailure = p.addUsersTraps(wanted)
	}
	if err := errors.Join(guardFailure, p.route(wanted, stopsNoMore), p.traps.Sync(wanted)); err != nil {
		p.host.Notice(fmt.Sprintf("A breakpoint or step may be missed: %v", err))
	}
	p.breakpoints.NoteFailures(p.traps.Failures())
}

// addUsersTraps also guards the sites that only conditional breakpoints need.
func (p *parts) addUsersTraps(wanted traps.Addresses) error {
	for _, watcher := range target.RuntimesThatAre[Watcher](p.target.Runtimes) {
		wanted.Add(slices.Collect(watcher.Watched())...)
	}
	maps.Copy(wanted, p.exceptions.Traps())
	p.addHalts(wanted)
	wanted.Add(p.stepper.Traps()...)

	guarded := map[uint64]traps.Filter{}
	for site, breakpoints := range p.breakpoints.ByAddress() {
		if !wanted[site] {
			guarded[site] = traps.Filter{Conditions: conditionsOf(breakpoints), Counter: p.counters.For(breakpoints)}
		}
		wanted.Add(site)
	}
	return p.guards.Sync(guarded)
}

// conditionsOf gives "" for a breakpoint with none.
func conditionsOf(breakpoints []*debugger.Breakpoint) (conditions []string) {
	for _, b := range breakpoints {
		conditions = append(conditions, b.Condition)
	}
	return conditions
}

// interest is what must be built for debugging.
func (p *parts) interest() Interest {
	interest := p.breakpoints.Interest()
	interest.All = p.watchpoints.AnyBound() || p.stepper.Reason() == debugger.ReasonEntry
	interest.Running = p.stepper.AwaitsDebugBuild()
	interest.Checks = p.exceptions.Filters().Checks
	return interest
}

func (p *parts) route(traps traps.Addresses, stopsNoMore bool) (err error) {
	if p.plan.CoreFile != "" {
		return nil
	}
	wanted := Wanted{Traps: traps, Breakpoints: map[uint64]bool{}, Everywhere: !stopsNoMore && (p.keepsDebugBuild || p.watchpoints.AnyBound())}
	for site := range p.breakpoints.ByAddress() {
		wanted.Breakpoints[site] = true
	}
	for _, router := range target.RuntimesThatAre[Router](p.target.Runtimes) {
		err = errors.Join(err, router.Route(p.target.Process, p.target.Modules.AllCode(), wanted))
	}
	return err
}

func (p *parts) declare(interest Interest) {
	for _, rebuilder := range target.RuntimesThatAre[Rebuilder](p.target.Runtimes) {
		rebuilder.Look(interest)
	}
}
