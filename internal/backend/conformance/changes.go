package conformance

import (
	"bytes"
	"errors"
	"os/exec"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/types"
)

const returnInstruction = 0xc3

// addedCode makes a function run some code of ours, which returns at once, and calls another.
func (s *suite) addedCode(t *testing.T) {
	d := s.start(t, "basic", "indirect")
	added, err := d.AddCode(d.symbols["hit"], func(uint64) []byte { return []byte{returnInstruction} })
	must(t, err)
	expect(t, "within a short jump", int64(int32(added-d.symbols["hit"])), int64(added-d.symbols["hit"]))
	must(t, d.SetTrap(added))
	must(t, types.Place{Memory: d, Addr: d.symbols["indirect"]}.WriteUint(added, 8))
	hit := d.next().Hits[0]
	expect(t, "hit", hit.Addr, added)
	must(t, d.Call(hit.Thread, d.symbols["hit"]))
	expect(t, "back from the call", d.next().Hits[0].Addr, added)
	expect(t, "calls", d.calls(), 1)
	d.finish(0, nil)
}

// watches counts the writes of threads that start later, with and without a trap on the writing instruction.
func (s *suite) watches(t *testing.T) {
	for _, traps := range [][]string{{"done"}, {"done", "after_push"}} {
		d := s.start(t, "threads", "waves")
		d.trap(traps...)
		must(t, d.SetWatches([]backend.Watch{{Addr: d.symbols["calls"], Size: 8}}))
		expect(t, "too many", d.SetWatches([]backend.Watch{{Addr: d.symbols["calls"], Size: 40}}), backend.ErrTooManyWatches)
		reported, made := 0, -1
		d.finish(0, func(stop backend.Stop) {
			for _, hit := range stop.Hits {
				if hit.Access && hit.Addr == d.symbols["calls"] {
					reported++
				} else if hit.Addr == d.symbols["done"] {
					made = d.calls()
				}
			}
		})
		expect(t, "writes reported", reported, made)
	}
}

func (s *system) attachAndDetach(t *testing.T) {
	path := s.command(t, "threads").Path
	program := exec.CommandContext(t.Context(), path, "spin")
	must(t, program.Start())
	pid := program.Process.Pid
	for len(procfs.Threads(pid)) < 4 {
		time.Sleep(time.Millisecond)
	}
	handlers := procfs.Status(pid, pid, "SigCgt")
	for round := range 3 {
		process, err := s.attach(pid)
		must(t, err)
		_, err = s.attach(pid)
		expect(t, "a second attach fails", err != nil, true)
		d := control(t, process, path)
		code := make([]byte, 1)
		must(t, d.ReadMemory(code, d.symbols["done"]))
		expect(t, "patched code", bytes.Equal(code, []byte{trapInstruction}), false)
		must(t, errors.Join(d.Patch([]byte{trapInstruction}, d.symbols["done"]), d.SetWatches([]backend.Watch{{Addr: d.symbols["calls"], Size: 8}})))
		d.trap("hit")
		for range 20 {
			expect(t, "hit", len(d.next().Hits) > 0, true)
		}
		must(t, d.Detach())
		expect(t, "handlers", procfs.Status(pid, pid, "SigCgt"), handlers)
		if round == 2 {
			must(t, procfs.Memory(pid).WriteMemory([]byte{1}, d.symbols["quit"]))
		}
	}
	must(t, program.Wait())
}

// Threads are let go one by one, and an early one may end the program before the others' turn.
func (s *system) exitDuringDetach(t *testing.T) {
	path := s.command(t, "threads").Path
	for range 5 {
		program := exec.CommandContext(t.Context(), path, "crowd")
		must(t, program.Start())
		for len(procfs.Threads(program.Process.Pid)) < 200 {
			time.Sleep(time.Millisecond)
		}
		process, err := s.attach(program.Process.Pid)
		must(t, err)
		d := control(t, process, path)
		must(t, d.WriteMemory([]byte{1}, d.symbols["quit"]))
		must(t, d.Detach())
		_ = program.Wait() // the tracer, which is this process too, may have taken the status
		expect(t, "threads left", len(procfs.Threads(program.Process.Pid)), 0)
	}
}

// This patch would kill the program if it stayed.
const trapInstruction = 0xcc
