package delve

import (
	"fmt"
	"iter"
	"sync"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// Delve has no locks, so a read touches nothing of Delve's: it goes straight to the kernel, and
// takes the bytes under traps from a table of our own.

// planted is the traps that are in memory. Its lock makes a change to both look like one.
type planted struct {
	sync.RWMutex
	at map[uint64]*proc.Breakpoint
}

func (p *process) ReadMemory(buf []byte, addr uint64) error {
	if p.life.ended() != nil { // its id may be another's by now
		return fmt.Errorf("cannot read memory at %#x: the process is gone", addr)
	}
	p.planted.RLock()
	defer p.planted.RUnlock()
	if err := procfs.Memory(p.pid).ReadAnyMemory(buf, addr); err != nil {
		return err
	}
	for trap := range p.planted.within(addr, len(buf)) {
		buf[trap.Addr-addr] = trap.OriginalData[0]
	}
	return nil
}

func (p *process) WriteMemory(data []byte, addr uint64) error {
	p.planted.Lock()
	defer p.planted.Unlock()
	patched := append([]byte(nil), data...)
	for trap := range p.planted.within(addr, len(data)) {
		trap.OriginalData[0] = data[trap.Addr-addr]
		patched[trap.Addr-addr] = trapInstruction
	}
	if n, err := p.target.Memory().WriteMemory(addr, patched); err != nil || n < len(data) {
		return fmt.Errorf("cannot write memory at %#x", addr+uint64(max(n, 0)))
	}
	return nil
}

// within needs the lock.
func (t *planted) within(addr uint64, size int) iter.Seq[*proc.Breakpoint] {
	return func(yield func(*proc.Breakpoint) bool) {
		if size < len(t.at) {
			for offset := range uint64(size) {
				if trap := t.at[addr+offset]; trap != nil && !yield(trap) {
					return
				}
			}
			return
		}
		for at, trap := range t.at {
			if at-addr < uint64(size) && !yield(trap) {
				return
			}
		}
	}
}
