package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// loadImage starts afresh with a new executable.
func (e *Engine) loadImage() {
	if e.index != nil {
		e.index.Close()
	}
	e.traps, e.guards, e.reentry = trapSet{stale: true}, guardTable{}, 0
	e.dropDataBreakpoints("The program has replaced itself with another.")
	image, err := e.process.Image()
	index, change, unreadable := symbols.NewIndex(image, e.process)
	if err = cmp.Or(err, unreadable); err != nil {
		e.noticef("The program's symbols cannot be read: %v", err)
	}
	for _, path := range image.Stale {
		e.noticef("%s is gone or has changed, so the stack cannot be followed through it.", path)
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
		e.guards.forget(module)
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
