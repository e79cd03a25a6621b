package delve

import (
	"fmt"
	"iter"

	"github.com/go-delve/delve/pkg/proc"
)

func (p *process) ReadMemory(buf []byte, addr uint64) error {
	// Delve reports a short read as a success.
	if n, err := p.target.Memory().ReadMemory(buf, addr); err != nil || n < len(buf) {
		return fmt.Errorf("cannot read memory at %#x", addr+uint64(max(n, 0)))
	}
	for trap := range p.trapsWithin(addr, len(buf)) {
		buf[trap.Addr-addr] = trap.OriginalData[0]
	}
	return nil
}

func (p *process) WriteMemory(data []byte, addr uint64) error {
	patched := append([]byte(nil), data...)
	for trap := range p.trapsWithin(addr, len(data)) {
		trap.OriginalData[0] = data[trap.Addr-addr]
		patched[trap.Addr-addr] = trapInstruction
	}
	if n, err := p.target.Memory().WriteMemory(addr, patched); err != nil || n < len(data) {
		return fmt.Errorf("cannot write memory at %#x", addr+uint64(max(n, 0)))
	}
	return nil
}

func (p *process) trapsWithin(addr uint64, size int) iter.Seq[*proc.Breakpoint] {
	planted := p.target.Breakpoints().M
	return func(yield func(*proc.Breakpoint) bool) {
		if size < len(planted) {
			for offset := range uint64(size) {
				if trap := planted[addr+offset]; trap != nil && trap.WatchType == 0 && !yield(trap) {
					return
				}
			}
			return
		}
		for at, trap := range planted {
			if at-addr < uint64(size) && trap.WatchType == 0 && !yield(trap) {
				return
			}
		}
	}
}
