package conformance

import (
	"strconv"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// signalsDuringStops checks that each reaches the thread, and bears the details, that it would in a plain run.
func (s *system) signalsDuringStops(t *testing.T) {
	for _, spinner := range []string{"main", "worker"} {
		d := s.start(t, "signals", spinner)
		d.trap("hit")
		for d.next(); d.word("is_ready") == 0; {
			d.next()
		}
		sent := 0
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGALRM, syscall.SIGTERM} {
			must(t, d.Signal(signal))
			d.queueSignal(int32(sent / 2))
			sent += 2
		}
		d.awaitHandled(sent)

		// These come at any moment of a stop's beginning and end.
		for delay := range time.Duration(100) {
			time.AfterFunc(delay*10*time.Microsecond, func() { _ = d.Signal(syscall.SIGINT) })
			sent++
			d.awaitHandled(sent)
		}
		d.tellToQuit()
		must(t, d.ClearTrap(d.symbols["hit"]))
		d.finish(0, nil)
	}
}

// awaitHandled also waits for the handler to return: until then the main thread blocks its signal, and another takes the next.
func (d *debuggee) awaitHandled(count int) {
	const patience = 30 * time.Second // only to end a test that hangs
	for start := time.Now(); d.word("handled") != count || d.blocksInterrupt(); d.next() {
		if time.Since(start) > patience {
			d.t.Fatalf("%d signals were handled, of %d", d.word("handled"), count)
		}
	}
}

func (d *debuggee) blocksInterrupt() bool {
	blocked, err := strconv.ParseUint(procfs.Status(d.PID(), d.PID(), "SigBlk"), 16, 64)
	must(d.t, err)
	return blocked&(1<<(syscall.SIGINT-1)) != 0
}

// queueSignal is sigqueue, for the C library's first real-time signal.
func (d *debuggee) queueSignal(value int32) {
	const firstRealTime, byQueue = 34, -1
	info := [32]int32{0: firstRealTime, 2: byQueue, 6: value}
	if _, _, errno := unix.Syscall(unix.SYS_RT_SIGQUEUEINFO, uintptr(d.PID()), firstRealTime, uintptr(unsafe.Pointer(&info))); errno != 0 {
		d.t.Fatal(errno)
	}
}
