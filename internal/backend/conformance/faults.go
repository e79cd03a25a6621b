package conformance

import (
	"syscall"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// faults checks that each is reported, and that the program then ends as it would have.
func (s *suite) faults(t *testing.T) {
	const segv, abrt = 128 + int(syscall.SIGSEGV), 128 + int(syscall.SIGABRT)
	for mode, status := range map[string]int{"wild": segv, "handled": 9, "restored": segv} {
		d := s.start(t, "faults", mode)
		hit := d.nextFault()
		expect(t, mode, *hit.Fault, backend.Fault{Signal: syscall.SIGSEGV, Addr: 64, HasAddr: true})
		registers := d.registers(hit.Thread)
		expect(t, "faulting instruction", registers.PC(), d.symbols["wild"])
		d.finish(status, nil)
	}
	for mode, status := range map[string]int{"abort": abrt, "sent": segv} {
		d := s.start(t, "faults", mode)
		expect(t, mode, *d.nextFault().Fault, backend.Fault{Signal: syscall.Signal(status - 128), Sent: true})
		d.finish(status, nil)
	}
	for _, mode := range []string{"overflow", "thread-overflow"} {
		d := s.start(t, "faults", mode)
		hit := d.nextFault()
		registers := d.registers(hit.Thread)
		expect(t, "on the main thread", hit.Thread == d.PID(), mode == "overflow")
		expect(t, "at the stack's end", hit.Fault.Addr-(registers.SP()-1024) < 2048, true)
		d.finish(segv, nil)
	}
}

// lateOverflow needs a signal stack for a thread that starts after many have come, and half of them have gone.
func (s *system) lateOverflow(t *testing.T) {
	d := s.start(t, "faults", "late-overflow")
	expect(t, "signal", d.nextFault().Fault.Signal, syscall.SIGSEGV)
	d.finish(128+int(syscall.SIGSEGV), nil)
}

func (d *debuggee) nextFault() backend.Hit {
	d.t.Helper()
	hit := d.next().Hits[0]
	if hit.Fault == nil {
		d.t.Fatalf("%+v is no fault", hit)
	}
	return hit
}
