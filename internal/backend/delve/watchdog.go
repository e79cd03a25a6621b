package delve

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// If the last running thread exits while Delve is stopping the process, Delve waits for it for
// ever. The watchdog recognises that wait and interrupts it with a signal.
type watchdog struct{ pid int }

const (
	watchdogSignal = syscall.SIGUSR2
	watchdogPeriod = 10 * time.Millisecond
)

var makeWaitInterruptible = sync.OnceValue(func() error { return clearRestartFlag(watchdogSignal) })

// watch calls resume on a thread that the watchdog can signal.
func (w *watchdog) watch(resume func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	waiter := syscall.Gettid()
	previous := ""
	defer repeatWhileSlow(func() {
		current := w.stuckAt(waiter)
		if current != "" && current == previous {
			_ = syscall.Tgkill(os.Getpid(), waiter, watchdogSignal) // our own thread
			current = ""
		}
		previous = current
	})()
	return resume()
}

// repeatWhileSlow calls check after each period, until stop. A wait that is over sooner costs only a timer.
func repeatWhileSlow(check func()) (stop func()) {
	done, finished := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(watchdogPeriod, func() {
		defer panics.Log()
		defer close(finished)
		for {
			check()
			select {
			case <-done:
				return
			case <-time.After(watchdogPeriod):
			}
		}
	})
	return func() {
		if !timer.Stop() {
			close(done)
			<-finished
		}
	}
}

// stuckAt identifies the wait that the waiter sleeps in, if no thread is left to end that wait.
func (w *watchdog) stuckAt(waiter int) string {
	stopped := func(thread int) bool { return strings.HasPrefix(procfs.Status(w.pid, thread, "State"), "t") }
	if !stopped(w.pid) {
		return ""
	}
	call, _ := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/syscall", waiter))
	if !strings.HasPrefix(string(call), fmt.Sprintf("%d 0xffffffffffffffff ", syscall.SYS_WAIT4)) {
		return ""
	}
	for _, thread := range procfs.Threads(w.pid) {
		if !stopped(thread) {
			return ""
		}
	}
	return procfs.Status(os.Getpid(), waiter, "voluntary_ctxt_switches")
}

// Delve keeps only the text of the error.
func interruptedByWatchdog(err error) bool {
	return strings.Contains(err.Error(), syscall.EINTR.Error())
}

// rewindTrapped puts the threads of an abandoned stop back before their traps, to hit them again.
func (p *process) rewindTrapped() error {
	var trapped []proc.Thread
	for _, thread := range p.target.ThreadList() {
		if thread.SoftExc() {
			if err := thread.SetCurrentBreakpoint(true); err != nil {
				return err
			}
			trapped = append(trapped, thread)
		}
	}
	p.noteAccesses(trapped...)
	for _, thread := range trapped {
		thread.Breakpoint().Clear()
	}
	return nil
}
