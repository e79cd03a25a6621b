package delve

import (
	"errors"
	"strings"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// stepExec takes a thread through an exec. If it succeeds, every trap is gone with the old image.
func (p *process) stepExec(thread int) error {
	before, err := p.Registers(thread)
	if err != nil {
		return err
	}
	stopReaping := p.reapOthers(thread)
	err = p.rawStep(thread)
	stopReaping()

	if thread != p.pid && p.isGone(thread) {
		_, err = syscall.Wait4(p.pid, nil, syscall.WALL, nil) // the thread took the leader's id, which made the step fail
	} else if err == nil {
		after, err := p.Registers(thread)
		if err != nil || after.PC() == before.PC()+uint64(len(syscallInstruction)) {
			return err // the exec failed, and the old image lives on
		}
	}
	if err != nil {
		return err
	}
	p.forgetTraps()
	if len(p.target.ThreadList()) > 1 {
		if err := p.dropDeadThreads(); err != nil {
			return err
		}
	}
	return p.awaitImage()
}

// isGone includes a dead thread. In an exec, the old leader has the caller's id for a moment after its tracer is woken.
func (p *process) isGone(thread int) bool {
	state := procfs.Status(p.pid, thread, "State")
	return state == "" || strings.HasPrefix(state, "X")
}

// reapOthers waits for the threads that an exec kills: it does not finish until their tracer has.
func (p *process) reapOthers(survivor int) (stop func()) {
	var doomed []int
	for _, id := range procfs.Threads(p.pid) {
		if id != survivor && id != p.pid {
			doomed = append(doomed, id)
		}
	}
	done, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer panics.Log()
		defer close(finished)
		for len(doomed) > 0 {
			for _, id := range doomed {
				_, _ = syscall.Wait4(id, nil, syscall.WALL|syscall.WNOHANG, nil)
			}
			select {
			case <-done:
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	return func() {
		close(done)
		<-finished
	}
}

// dropDeadThreads brings Delve up to date, which may still reach memory through a thread that the exec
// killed. It only does that in a stop, so the new image waits in a loop until one has come.
func (p *process) dropDeadThreads() error {
	registers, err := p.Registers(p.pid)
	if err != nil {
		return err
	}
	memory, original := procfs.Memory(p.pid), make([]byte, len(endlessLoop))
	if err := errors.Join(memory.ReadMemory(original, registers.PC()), memory.WriteMemory(endlessLoop, registers.PC())); err != nil {
		return err
	}
	stopAtOnce := pause{group: *p.group}
	stopAtOnce.request()
	if err := stopAtOnce.during(p.group.Continue); err != nil {
		return err
	}
	return errors.Join(memory.WriteMemory(original, registers.PC()), p.drainPauseSignal(&stopAtOnce))
}

// awaitImage arranges a stop at the entry point of an executable that has just been loaded.
func (p *process) awaitImage() error {
	p.forgetTraps()
	p.additions = additions{}
	auxv, err := procfs.Auxv(p.pid)
	if err != nil {
		return err
	}
	if auxv[procfs.AuxEntry] == 0 {
		return errors.New("the program is not a 64-bit executable")
	}
	return p.addTrap(auxv[procfs.AuxEntry], ownerEntry)
}

func (p *process) enterImage(entry uint64) error {
	return errors.Join(p.removeTrap(entry, ownerEntry), p.plantGuards(), p.watchFaults())
}
