package delve_test

import (
	"bytes"
	"context"
	"sync"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

func TestReadsOverlapEveryOtherMethod(t *testing.T) {
	s := start(t, "stores", "vector")
	code := make([]byte, 8)
	must(t, s.ReadMemory(code, s.done))

	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	for range 3 {
		readers.Go(func() {
			seen := make([]byte, len(code))
			for ctx.Err() == nil {
				err := s.ReadMemory(seen, s.done)
				if err != nil || !bytes.Equal(seen, code) {
					t.Errorf("read %x, want %x: %v", seen, code, err)
					return
				}
			}
		})
	}
	for range 20 {
		must(t, s.SetWatches([]backend.Watch{{Addr: s.cells, Size: 16}}))
		must(t, s.SetTrap(s.done))
		must(t, s.WriteMemory(code, s.done))
		must(t, s.Step(s.PID()))
		must(t, s.ClearTrap(s.done))
		must(t, s.SetWatches(nil))
	}
	must(t, s.SetTrap(s.done))
	_, err := s.Continue()
	must(t, err)
	must(t, s.Step(s.PID()))
}

func TestReadsAProtectedPage(t *testing.T) {
	s := start(t, "stores", "protect")
	must(t, s.SetTrap(s.done))
	_, err := s.Continue()
	must(t, err)
	got, err := types.ReadUint(s, s.cells+8, 8)
	if err != nil || got != 9 {
		t.Errorf("read %d, want 9: %v", got, err)
	}
}
