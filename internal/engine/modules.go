package engine

import (
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// loadImage starts afresh with a new executable.
func (e *Engine) loadImage() {
	if e.index != nil {
		e.index.Close()
	}
	e.traps = trapSet{stale: true}
	index, change, err := symbols.NewIndex(e.process.PID(), e.process)
	if err != nil {
		e.noticef("The program's symbols cannot be read: %v", err)
	}
	if e.step != nil && e.step.reason != ReasonEntry {
		e.step = nil
	}
	e.index = index
	for _, watcher := range runtimesThatAre[Watcher](e) {
		watcher.Watch(e.process)
	}
	change.Removed = slices.Collect(maps.Keys(e.code))
	e.applyChange(change)
}

func (e *Engine) applyChange(change symbols.Change) {
	if len(change.Added)+len(change.Removed) == 0 {
		return
	}
	e.traps.stale = true
	for _, module := range change.Removed {
		delete(e.code, module)
	}
	var added []*symbols.Module
	for _, module := range change.Added {
		for _, runtime := range e.runtimes {
			if code := runtime.Claim(module); code != nil {
				e.code[module], added = code, append(added, module)
				break
			}
		}
	}
	for _, breakpoint := range e.breakpoints.all {
		before := breakpoint.Status
		for _, module := range change.Removed {
			delete(breakpoint.sites, module)
		}
		e.bind(breakpoint, added)
		if breakpoint.Status != before {
			e.listener.BreakpointChanged(breakpoint)
		}
	}
	e.breakpoints.byAddress = nil
}
