package untraced

import (
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// Adopted is a process that a debugging backend has launched and then let go.
type Adopted struct {
	pid     int
	handle  *os.Process // which never means a later process with that id
	grouped bool

	mu     sync.Mutex
	isOver bool // it has ended, or is no longer our concern
}

// Adopt takes a process that leads a group of its own, if it is grouped.
func Adopt(pid int, grouped bool) *Adopted {
	handle, _ := os.FindProcess(pid) // it never fails on Linux
	return &Adopted{pid: pid, handle: handle, grouped: grouped}
}

// Wait returns once the process has ended, or has been forgotten. It gives nil if another has taken the status.
func (a *Adopted) Wait() *backend.Exit {
	for {
		if exit, isOver := a.poll(); isOver {
			return exit
		}
		time.Sleep(10 * time.Millisecond) // it need not be our child, so there may be nothing to block on
	}
}

func (a *Adopted) poll() (exit *backend.Exit, isOver bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.isOver {
		return nil, true
	}
	var status syscall.WaitStatus
	id, err := syscall.Wait4(a.pid, &status, syscall.WNOHANG, nil)
	if err == nil && id == a.pid {
		a.isOver = true
		return backend.ExitOf(status), true
	}
	a.isOver = a.handle.Signal(syscall.Signal(0)) != nil
	return nil, a.isOver
}

// Forget leaves the process running. It may be nil.
func (a *Adopted) Forget() {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.isOver = true
	}
}

// KillAbove kills the process, and those between it and a descendant, so that none goes on to its
// next job when that is killed. It may be nil.
func (a *Adopted) KillAbove(descendant int) {
	if a == nil {
		return
	}
	var ancestors []int
	for pid := descendant; pid != a.pid; ancestors = append(ancestors, pid) {
		pid, _ = strconv.Atoi(procfs.Status(pid, pid, "PPid"))
		if pid <= 1 { // it has ended, or is no descendant any more
			return
		}
	}
	for _, pid := range slices.Backward(ancestors) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
	}
}

// Close kills the process and its group. It may be nil.
func (a *Adopted) Close() error {
	if a == nil {
		return nil
	}
	if a.grouped {
		_ = syscall.Kill(-a.pid, syscall.SIGKILL) // the group may be empty already
	}
	_ = a.handle.Kill() // as above
	a.Forget()
	return nil
}
