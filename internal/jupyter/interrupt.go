package jupyter

import (
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Whom the shared byte asks to end their compiled calls. The agent's interrupting.py has the same list, and clears it.
const (
	noOne byte = iota
	mainThread
	workersToo
)

// interrupter makes SIGINT reach compiled code. Only the debug build looks at the byte, so that is kept while it is set.
type interrupter struct {
	adapter *client.Client
	byte    *os.File

	mu          sync.Mutex
	group       int // ipykernel's, or 0 unless it is running
	isFollowing bool
	// isStopped means that the signal must wait for the user to continue.
	isStopped bool
}

func newInterrupter(adapter *client.Client, shared folder) (*interrupter, error) {
	file, err := os.Create(shared.file("interrupt"))
	if err != nil {
		return nil, err
	}
	return &interrupter{adapter: adapter, byte: file}, file.Truncate(1)
}

func (i *interrupter) aimAt(process int) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.group = process
}

func (i *interrupter) interrupt() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.group == 0 {
		return
	}
	i.ask(mainThread)
	_ = syscall.Kill(-i.group, syscall.SIGINT) // it fails only if ipykernel has just ended
	if !i.isFollowing {
		i.isFollowing = true
		go func() {
			defer panics.Log()
			i.follow()
		}()
	}
}

func (i *interrupter) setStopped(isStopped bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.isStopped = isStopped
}

func (i *interrupter) isUnderWay() bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.isFollowing
}

func (i *interrupter) ask(whom byte) {
	_, err := i.byte.WriteAt([]byte{whom}, 0)
	logError(err)
}

// follow lasts until the byte is clear. Python gets a moment to take the signal first, as entering the debug build halts it.
func (i *interrupter) follow() {
	const interval, beforeWorkers = 50 * time.Millisecond, 6
	isKept := false
	for turnsRun := 0; ; {
		time.Sleep(interval)
		i.mu.Lock()
		asked := []byte{noOne}
		_, _ = i.byte.ReadAt(asked, 0) // if it cannot be read, no one is asked
		isOn := asked[0] != noOne && i.group != 0
		if turnsRun++; i.isStopped {
			turnsRun = 0
		}
		if isOn && turnsRun >= beforeWorkers { // the main thread may be waiting for them
			i.ask(workersToo)
			turnsRun = 0
		}
		if isOn != isKept {
			_, _ = i.adapter.Send(dapio.DebugBuildRequest, dapio.DebugBuildArguments{Always: isOn}) // the adapter may have gone
		}
		isKept, i.isFollowing = isOn, isOn
		i.mu.Unlock()
		if !isOn {
			return
		}
	}
}
