package conformance

import (
	"syscall"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// faults checks that watching changes nothing, whether the program has a handler or not.
func (s *suite) faults(t *testing.T) {
	for mode, status := range map[string]int{"fault": 128 + int(syscall.SIGSEGV), "handled-fault": 9} {
		d := s.start(t, "basic", mode)
		d.trap("done")
		d.next()
		must(t, d.WatchFaults())
		hit := d.next().Hits[0]
		if hit.Fault == nil {
			t.Fatalf("%s: %+v is no fault", mode, hit)
		}
		expect(t, "fault", *hit.Fault, backend.Fault{Signal: syscall.SIGSEGV, Addr: 64, HasAddr: true})
		registers, err := d.Registers(hit.Thread)
		must(t, err)
		expect(t, "faulting instruction", registers.PC(), d.symbols["wild"])
		d.finish(status, nil)
	}
}

// addedCode makes a function run some code of ours, which returns at once.
func (s *suite) addedCode(t *testing.T) {
	d := s.start(t, "basic", "indirect")
	added, err := d.AddCode([]byte{returnInstruction})
	must(t, err)
	must(t, d.SetTrap(added))
	must(t, types.Place{Memory: d, Addr: d.symbols["indirect"]}.WriteUint(added, 8))
	expect(t, "hit", d.next().Hits[0].Addr, added)
	d.finish(0, nil)
}

const returnInstruction = 0xc3
