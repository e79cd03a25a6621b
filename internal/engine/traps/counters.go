package traps

import (
	"encoding/binary"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

// Counters lets guards count hits. A breakpoint's counter is a word in the process, which says how many
// more of its hits may pass with no trap. While the process is at rest each is 0, and the host has the count.
type Counters struct {
	process backend.Process
	host    debugger.HitCounter // nil if it cannot count in bulk
	at      map[*debugger.Breakpoint]uint64
	granted map[*debugger.Breakpoint]int64
	// The rest of the page in use. A word is never used twice, since a thread may still be in an old guard.
	next, end uint64
}

// NewCounters takes a process with none.
func NewCounters(process backend.Process, host debugger.Host) *Counters {
	c := &Counters{process: process}
	c.host, _ = host.(debugger.HitCounter)
	c.Forget()
	return c
}

// Forget is for a new image.
func (c *Counters) Forget() {
	c.at, c.granted = map[*debugger.Breakpoint]uint64{}, map[*debugger.Breakpoint]int64{}
	c.next, c.end = 0, 0
}

// For gives the counter for the breakpoints at a site, or 0 unless that has one alone, with a hit count.
func (c *Counters) For(breakpoints []*debugger.Breakpoint) uint64 {
	const page, cacheLine = 4096, 64
	allocator, canAllocate := c.process.(backend.Allocator)
	if !canAllocate || c.host == nil || len(breakpoints) != 1 || breakpoints[0].HitCondition == "" {
		return 0
	}
	if addr := c.at[breakpoints[0]]; addr != 0 {
		return addr
	}
	if c.next == c.end {
		start, err := allocator.AddData(page)
		if err != nil { // every hit traps instead
			return 0
		}
		c.next, c.end = start, start+page
	}
	c.at[breakpoints[0]] = c.next
	c.next += cacheLine
	return c.at[breakpoints[0]]
}

// Grant comes just before the process runs.
func (c *Counters) Grant() {
	for breakpoint, addr := range c.at {
		hits, exists := c.host.HitsToPass(breakpoint)
		if !exists {
			delete(c.at, breakpoint)
		} else if c.write(addr, hits) == nil {
			c.granted[breakpoint] = hits
		}
	}
}

// Collect comes as soon as it is at rest again.
func (c *Counters) Collect() {
	for breakpoint, granted := range c.granted {
		var word [8]byte
		if addr := c.at[breakpoint]; c.process.ReadMemory(word[:], addr) == nil && c.write(addr, 0) == nil {
			left := max(int64(binary.LittleEndian.Uint64(word[:])), 0) // below that, the hits have trapped
			c.host.CountHits(breakpoint, granted-left)
		}
	}
	clear(c.granted)
}

func (c *Counters) write(addr uint64, hits int64) error {
	return c.process.WriteMemory(binary.LittleEndian.AppendUint64(nil, uint64(hits)), addr)
}
