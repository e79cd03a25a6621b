package conformance

import (
	"syscall"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
)

func (s *system) suspension(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGTSTP} {
		d := s.start(t, "threads", "spin")
		d.trap("hit")
		d.next()
		must(t, d.ClearTrap(d.symbols["hit"]))
		must(t, d.Signal(signal))
		d.expectSuspended(signal.String()+" at a trap", 0)
	}
	for _, signal := range []string{"19", "20"} {
		d := s.start(t, "threads", "suspend", signal)
		d.trap("done")
		d.expectSuspended("signal "+signal+" from itself", 1)
	}

	d := s.start(t, "basic", "raise", "19")
	time.AfterFunc(100*time.Millisecond, func() { _ = d.Signal(syscall.SIGKILL) })
	d.finish(128+int(syscall.SIGKILL), nil)
}

// expectSuspended checks that no thread runs until SIGCONT, whatever pauses come first, and that some hits then follow.
func (d *debuggee) expectSuspended(cause string, hits int) {
	pause := func() {
		time.AfterFunc(200*time.Millisecond, d.Interrupt)
		expect(d.t, "hits after "+cause, len(d.next().Hits), 0)
	}
	pause()
	before := d.calls()
	pause()
	expect(d.t, "calls after "+cause, d.calls(), before)

	d.tellToQuit()
	time.AfterFunc(10*time.Millisecond, func() { _ = d.Signal(syscall.SIGCONT) })
	seen := 0
	d.finish(0, func(stop backend.Stop) { seen += len(stop.Hits) })
	expect(d.t, "hits afterwards", seen, hits)
}
