package delve

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/native"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// Attach takes control of a running process, and leaves it stopped.
func Attach(pid int) (backend.Process, error) {
	if err := errors.Join(checkAttachable(pid), makeWaitInterruptible()); err != nil {
		return nil, err
	}
	// Delve lists the threads once. One that starts meanwhile would be killed by its first trap.
	const attempts = 20
	for range attempts {
		restore := silenceDelve()
		var group *proc.TargetGroup
		err := hurried(pid, func() (err error) {
			group, err = native.Attach(pid, nil, nil)
			return err
		})
		restore()
		if errors.Is(err, syscall.EPERM) {
			return nil, fmt.Errorf("ptrace is not permitted on process %d. Start the program with `dap-numba exec`, or set "+
				"kernel.yama.ptrace_scope to 0; in a container, add --cap-add=SYS_PTRACE", pid)
		} else if err != nil {
			return nil, fmt.Errorf("cannot attach to process %d: %w", pid, err)
		}
		p := newProcess(group)
		for addr, own := range p.target.Breakpoints().M { // Delve's, in the loader
			delete(p.target.Breakpoints().M, addr)
			err = errors.Join(err, p.WriteMemory(own.OriginalData, addr))
		}
		if err == nil && len(p.target.ThreadList()) == len(p.Threads()) {
			if err = errors.Join(p.plantGuards(), p.watchFaults()); err == nil {
				p.justAttached = true
				return p, nil
			}
		}
		if err = errors.Join(err, p.Detach()); err != nil {
			return nil, fmt.Errorf("cannot attach to process %d: %w", pid, err)
		}
	}
	return nil, fmt.Errorf("cannot attach to process %d: it never stops creating threads", pid)
}

func checkAttachable(pid int) error {
	status := func(field string) string { return procfs.Status(pid, pid, field) }
	switch state := status("State"); {
	case state == "" || strings.HasPrefix(state, "Z"):
		return fmt.Errorf("there is no process %d", pid)
	case status("Tgid") != fmt.Sprint(pid):
		return fmt.Errorf("%d is a thread of process %s", pid, status("Tgid"))
	case pid == os.Getpid():
		return fmt.Errorf("process %d is the debugger itself", pid)
	case status("TracerPid") != "0":
		return fmt.Errorf("process %d is being debugged already, by process %s", pid, status("TracerPid"))
	case os.Geteuid() != 0 && !strings.HasPrefix(status("Uid"), fmt.Sprint(os.Geteuid(), "\t")):
		return fmt.Errorf("process %d belongs to another user", pid)
	}
	return nil
}

// clearDeathSignal lets a launched process outlive us. The setting is its main thread's.
func (p *process) clearDeathSignal() error {
	if !p.diesWithUs {
		return nil
	}
	_, err := p.borrow(p.pid, syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, 0)
	return err
}

func (p *process) Detach() error {
	if p.life.ended() != nil {
		return nil
	}
	// Whatever fails, the rest is still worth undoing.
	err := errors.Join(p.clearDeathSignal(), p.SetWatches(nil), p.undoPatches(), p.restoreHandlers(), p.eachTrap(p.lift))
	p.forgetTraps()
	// Delve would drop the signals that it is holding back, and leave its own SIGSTOPs pending.
	p.pause.request()
	if _, failure := p.run(); failure != nil {
		if _, ended := errors.AsType[*backend.Exit](p.explain(failure)); ended {
			return nil
		}
		err = errors.Join(err, failure)
	}
	p.interception.redelivery.sendTaken()
	err = errors.Join(err, p.Signal(syscall.SIGCONT), p.releaseThreads())
	p.grouped = false
	_ = p.life.end(&backend.Exit{Code: -1}) // it is no longer ours to signal
	return err
}

// releaseThreads lets the threads go one by one. An early one may end the program, and the rest are then gone.
func (p *process) releaseThreads() error {
	err := p.group.Detach(false)
	if err != nil && strings.HasSuffix(err.Error(), syscall.ESRCH.Error()) { // Delve keeps only the text
		return nil
	}
	return err
}
