package engine

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/types"
)

// loadImage starts afresh with a new executable.
func (p *parts) loadImage() {
	p.traps.Forget()
	p.guards.Forget()
	p.counters.Forget()
	p.stepper.NoteNewImage()
	if p.target.Modules.Index() != nil {
		p.watchpoints.Fail("The program has replaced itself with another.")
	}
	p.follow(p.target.Modules.LoadImage(p.target.Process, p.host.Notice))
}

// observe shows a hit to the runtimes that watch, whether or not it is a stop. The task may release the lock.
func (p *parts) observe(hit backend.Hit, task types.Task) {
	for _, watcher := range target.RuntimesThatAre[Watcher](p.target.Runtimes) {
		if grown := watcher.Observe(hit, task); grown {
			p.traps.Invalidate()
		}
	}
}

func (p *parts) follow(change target.Change) {
	if !change.Happened {
		return
	}
	p.traps.Invalidate()
	for _, module := range change.Removed {
		p.guards.ForgetModule(module)
	}
	p.breakpoints.Follow(change.Change)
}
