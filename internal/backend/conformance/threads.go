package conformance

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// finishCounting runs to the end and checks that each call of hit was reported exactly once.
func (d *debuggee) finishCounting(visit func(backend.Stop)) {
	d.trap("hit", "done")
	reported, made := 0, -1
	d.finish(0, func(stop backend.Stop) {
		for _, hit := range stop.Hits {
			if hit.Addr == d.symbols["done"] {
				made = d.calls()
			} else {
				reported++
			}
		}
		visit(stop)
	})
	expect(d.t, "hits reported", reported, made)
}

func (s *suite) countHits(t *testing.T, mode string) {
	s.start(t, "threads", mode).finishCounting(func(backend.Stop) {})
}

func (s *suite) step(t *testing.T) {
	d := s.start(t, "threads", "spin")
	d.trap("after_push")
	for range 50 {
		stepped := d.next().Hits[0].Thread
		before, calls := map[int]backend.Registers{}, d.calls()
		for _, thread := range d.Threads() {
			before[thread] = d.registers(thread)
		}
		must(t, d.Step(stepped))
		expect(t, "calls", d.calls(), calls+1)
		for thread, registers := range before {
			expect(t, "thread moved", d.registers(thread) != registers, thread == stepped)
		}
	}
}

func (s *suite) pauseIdle(t *testing.T) {
	d := s.start(t, "basic", "sleep")
	d.Interrupt()
	expect(t, "interrupted by an early request", d.next().Interrupted, true)
	time.AfterFunc(30*time.Millisecond, d.Interrupt)
	expect(t, "interrupted while running", d.next().Interrupted, true)
	d.tellToQuit()
	d.finish(7, nil)
}

// The trap is on a one-byte instruction, which would corrupt the stack if it ran twice.
func (s *suite) pausesAmongHits(t *testing.T) {
	d := s.start(t, "threads", "spin")
	random := rand.New(rand.NewPCG(1, 2))
	pauseSoon := func() { time.AfterFunc(time.Duration(random.IntN(2000))*time.Microsecond, d.Interrupt) }
	pauses := 0
	pauseSoon()
	d.finishCounting(func(stop backend.Stop) {
		if !stop.Interrupted {
			return
		}
		if pauses++; pauses < 500 {
			pauseSoon()
		} else {
			d.tellToQuit()
		}
	})
	expect(t, "pauses", pauses, 500)
}
