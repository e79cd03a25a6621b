package delve

import (
	"errors"
	"os"
	"sync"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// life records the end of the process, so that its id is not signalled after another may have it.
type life struct {
	mu   sync.Mutex
	exit *backend.Exit
}

func (l *life) ended() *backend.Exit {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.exit
}

func (l *life) end(exit *backend.Exit) *backend.Exit {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.exit = exit
	return exit
}

func (l *life) signal(pid int, signal syscall.Signal) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.exit != nil {
		return os.ErrProcessDone
	}
	return syscall.Kill(pid, signal)
}

// explain turns an error that comes of the process's death into its *backend.Exit.
func (p *process) explain(err error) error {
	if exited, ok := errors.AsType[proc.ErrProcessExited](err); ok {
		if exited.Status < 0 {
			return p.life.end(backend.KilledBy(syscall.Signal(-exited.Status)))
		}
		return p.life.end(&backend.Exit{Code: exited.Status})
	}
	// A dying process leaves its ptrace stop, so that even its registers cannot be read.
	if _, unreadable := p.Registers(p.pid); unreadable != nil {
		return p.reap()
	}
	return err
}

// reap ends the process behind Delve's back. A signal does not alter an exit that is under way.
func (p *process) reap() *backend.Exit {
	exit := &backend.Exit{Code: -1} // Delve drops the status of a process that dies in a step
	if syscall.Kill(p.pid, syscall.SIGKILL) == nil {
		for {
			var status syscall.WaitStatus
			id, err := syscall.Wait4(-1, &status, syscall.WALL, nil)
			if id == p.pid && !status.Stopped() {
				exit = backend.ExitOf(status)
				break
			}
			if err != nil && !errors.Is(err, syscall.EINTR) {
				break
			}
		}
	}
	p.forgetTraps()
	_ = p.group.Detach(false) // fails, but releases Delve's thread
	return p.life.end(exit)
}

func (p *process) Close() error {
	if p.grouped {
		_ = syscall.Kill(-p.pid, syscall.SIGKILL) // the group may be empty already
	}
	if p.life.ended() == nil {
		_ = p.reap()
	}
	return nil
}
