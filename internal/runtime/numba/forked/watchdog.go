package forked

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/panics"
)

const watchPeriod = 100 * time.Millisecond

var errDeadlock = errors.New("the copy of the program hung: it waited for a lock or a thread, and has none of the program's threads")

// watch gives a context that also ends if a copy dies, or can never move again.
func watch(ctx context.Context, pid int) (_ context.Context, stop func()) {
	ctx, fail := context.WithCancelCause(ctx)
	go func() {
		defer panics.Log()
		for before := ""; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(watchPeriod):
			}
			state, now := procfs.Status(pid, pid, "State"), endlessWaits(pid)
			switch {
			case state == "" || state[0] == 'Z':
				fail(errCrashed)
			case now != "" && now == before:
				fail(errDeadlock)
			}
			before = now
		}
	}()
	return ctx, func() { fail(nil) }
}

// endlessWaits identifies the waits that the threads are in, if none has a time limit or is for another process.
func endlessWaits(pid int) (waits string) {
	const timeoutField = 4
	for _, thread := range procfs.Threads(pid) {
		call, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/syscall", pid, thread))
		fields := strings.Fields(string(call))
		if len(fields) <= timeoutField {
			return ""
		}
		number, _ := strconv.Atoi(fields[0])
		isIdle := number == syscall.SYS_PAUSE && thread == pid
		if !isIdle && (number != syscall.SYS_FUTEX || fields[timeoutField] != "0x0") {
			return ""
		}
		waits += procfs.Status(pid, thread, "voluntary_ctxt_switches") + " "
	}
	return waits
}
