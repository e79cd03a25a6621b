package delve

import (
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// Delve's own way to set a watchpoint needs a Go variable, so we enter them in its table ourselves.

const debugRegisters, widestWatch = 4, 8

func (p *process) SetWatches(watches []backend.Watch) (err error) {
	var pieces []*proc.Breakpoint
	for _, watch := range watches {
		for addr, end := watch.Addr, watch.Addr+watch.Size; addr < end; {
			size := uint64(widestWatch)
			for addr%size != 0 || size > end-addr {
				size /= 2
			}
			kind := proc.WatchWrite | proc.WatchType(size<<4)
			if watch.Reads {
				kind |= proc.WatchRead
			}
			if len(pieces) == debugRegisters {
				return backend.ErrTooManyWatches
			}
			if p.traps[addr] != 0 || slices.ContainsFunc(pieces, func(other *proc.Breakpoint) bool { return other.Addr == addr }) {
				return errors.New("that address is watched already")
			}
			pieces = append(pieces, &proc.Breakpoint{
				Addr: addr, WatchType: kind, HWBreakIndex: uint8(len(pieces)),
				Breaklets: []*proc.Breaklet{{Kind: proc.UserBreakpoint, LogicalID: logicalID}},
			})
			addr += size
		}
	}
	native := p.target.Process.(proc.ProcessInternal)
	for _, piece := range p.watches {
		delete(p.target.Breakpoints().M, piece.Addr)
		err = errors.Join(err, native.EraseBreakpoint(piece))
	}
	p.watches = pieces
	for _, piece := range pieces {
		p.target.Breakpoints().M[piece.Addr] = piece
		err = errors.Join(err, native.WriteBreakpoint(piece))
	}
	return err
}

// noteAccess reports whether watched memory is what stopped a thread.
func (p *process) noteAccess(thread proc.Thread) bool {
	state := thread.Breakpoint()
	if state.Breakpoint == nil || state.WatchType == 0 {
		return false
	}
	p.accesses = append(p.accesses, backend.Hit{Thread: thread.ThreadID(), Addr: state.Addr, Access: true})
	state.Clear()
	return true
}
