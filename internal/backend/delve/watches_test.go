package delve_test

import (
	"encoding/binary"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dap-numba/dap-numba/internal/backend"
)

func TestOneStoreHitsEveryWatchThatItChanges(t *testing.T) {
	type change struct{ Cell, Before, After uint64 }
	forwards := []change{{0, 0, 7}, {1, 3, 7}, {1, 7, 9}}
	backwards := []change{{1, 3, 7}, {0, 0, 7}, {1, 7, 9}}
	for how, want := range map[string][]change{"vector": forwards, "string": forwards, "bytes": backwards} {
		t.Run(how, func(t *testing.T) {
			s := start(t, "stores", how)
			must(t, s.SetWatches([]backend.Watch{{Addr: s.cells, Size: 8}, {Addr: s.cells + 8, Size: 8}}))
			must(t, s.WriteMemory([]byte{3}, s.cells+8))
			must(t, s.SetTrap(s.done))
			var got []change
			for isDone := false; !isDone; {
				stop, err := s.Continue()
				must(t, err)
				for _, hit := range stop.Hits {
					isDone = !hit.Access
					if hit.Access {
						got = append(got, change{(hit.Addr - s.cells) / 8, word(hit.Before), word(hit.After)})
					}
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func word(bytes string) uint64 { return binary.LittleEndian.Uint64([]byte(bytes)) }
