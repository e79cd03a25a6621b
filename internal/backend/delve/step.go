package delve

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

func (p *process) Step(thread int) error {
	delete(p.standing, thread)
	delete(p.faulted, thread)
	_, err := p.step(thread)
	if err != nil {
		return p.explain(err)
	}
	return nil
}

// step runs one instruction, taking care over the system calls that Delve cannot step safely. It
// reports whether the instruction was one of those.
func (p *process) step(thread int) (guarded bool, err error) {
	call, err := p.pendingCall(thread)
	if err != nil {
		return false, err
	}
	switch call {
	case callNewProcess:
		return true, p.stepWithoutTraps(thread)
	case callExec:
		return true, p.stepExec(thread)
	case callNewThread:
		_ = p.refillPool(thread) // if that fails, the next start traps too
		// Delve hangs stepping over this one. It is left for the next Continue to run.
		return true, nil
	case callSetHandler:
		return true, p.stepSetHandler(thread)
	case callThreadStart:
		if err := p.rawStep(thread); err != nil {
			return true, err
		}
		_ = p.giveSignalStack(thread) // without one, only an overflow of its stack goes unseen
		return true, nil
	}
	return false, p.rawStep(thread)
}

func (p *process) rawStep(id int) error {
	thread, ok := p.target.FindThread(id)
	if !ok {
		return fmt.Errorf("no thread %d", id)
	}
	p.rememberWatched()
	err := p.delveStep(id)
	p.noteAccesses(thread)
	thread.Breakpoint().Clear()
	return err
}

func (p *process) delveStep(id int) error {
	if err := p.target.SwitchThread(id); err != nil {
		return err
	}
	p.interception.stepping = id
	defer func() { p.interception.stepping = 0 }()
	defer repeatWhileSlow(p.reapIfDying)()
	return p.group.StepInstruction(false)
}

// reapIfDying lets a step of the main thread end. Delve waits for that thread alone, whose death is
// not reported until the others have been waited for.
func (p *process) reapIfDying() {
	isDead := func(thread int) bool { return strings.HasPrefix(procfs.Status(p.pid, thread, "State"), "Z") }
	if !isDead(p.pid) {
		return
	}
	for _, thread := range procfs.Threads(p.pid) {
		if thread != p.pid && isDead(thread) {
			_, _ = syscall.Wait4(thread, nil, syscall.WALL|syscall.WNOHANG, nil) // Delve may have been first
		}
	}
}

// leaveTraps moves every standing thread off its trap, and returns those that land on another.
func (p *process) leaveTraps() ([]backend.Hit, error) {
	var hits []backend.Hit
	for _, thread := range slices.Sorted(maps.Keys(p.standing)) {
		addr, ok := p.standing[thread]
		delete(p.standing, thread)
		if !ok || p.traps[addr] == 0 {
			continue
		}
		landed, err := p.leaveTrap(thread, addr)
		if err != nil {
			return nil, err
		}
		if landed != 0 {
			hits = append(hits, backend.Hit{Thread: thread, Addr: landed})
		}
	}
	// An exec by one thread ends those that landed before it.
	return slices.DeleteFunc(hits, func(hit backend.Hit) bool { return p.traps[hit.Addr] == 0 }), nil
}

func (p *process) leaveTrap(thread int, addr uint64) (landed uint64, err error) {
	if p.traps[addr]&ownerGuard != 0 {
		return 0, p.passGuardedCall(thread)
	}
	for {
		if guarded, err := p.step(thread); guarded || err != nil {
			return 0, err
		}
		registers, err := p.Registers(thread)
		if err != nil {
			return 0, err
		}
		pc := registers.PC()
		if p.traps[pc] != 0 {
			return pc, nil
		}
		// If a pause finds a thread one byte past a trap, Delve takes it for a hit and winds it back,
		// and a one-byte instruction runs twice. So never leave a thread there.
		if p.traps[pc-1] == 0 {
			return 0, nil
		}
	}
}
