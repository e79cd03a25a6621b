package delve

import (
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// Delve's own way to set a watchpoint needs a Go variable, so we enter them in its table ourselves.

const debugRegisters, widestWatch = 4, 8

// watch is a backend.Watch that is in force.
type watch struct {
	backend.Watch
	pieces []*proc.Breakpoint // one for each debug register
	seen   string             // its bytes when threads last began to run
}

func (p *process) SetWatches(wanted []backend.Watch) (err error) {
	watches, err := p.assignRegisters(wanted)
	if err != nil {
		return err
	}
	native := p.target.Process.(proc.ProcessInternal)
	for _, old := range p.watches {
		for _, piece := range old.pieces {
			delete(p.target.Breakpoints().M, piece.Addr)
			err = errors.Join(err, native.EraseBreakpoint(piece))
		}
	}
	p.watches = watches
	for _, added := range watches {
		for _, piece := range added.pieces {
			p.target.Breakpoints().M[piece.Addr] = piece
			err = errors.Join(err, native.WriteBreakpoint(piece))
		}
	}
	return err
}

// assignRegisters cuts watches into aligned pieces, and gives them the registers in order.
func (p *process) assignRegisters(wanted []backend.Watch) (watches []*watch, err error) {
	var taken []uint64
	for _, region := range wanted {
		added := &watch{Watch: region}
		for addr, end := region.Addr, region.Addr+region.Size; addr < end; {
			size := uint64(widestWatch)
			for addr%size != 0 || size > end-addr {
				size /= 2
			}
			kind := proc.WatchWrite | proc.WatchType(size<<4)
			if region.Reads {
				kind |= proc.WatchRead
			}
			if len(taken) == debugRegisters {
				return nil, backend.ErrTooManyWatches
			}
			if p.traps[addr] != 0 || slices.Contains(taken, addr) {
				return nil, errors.New("that address is watched already")
			}
			added.pieces = append(added.pieces, &proc.Breakpoint{
				Addr: addr, WatchType: kind, HWBreakIndex: uint8(len(taken)),
				Breaklets: []*proc.Breaklet{{Kind: proc.UserBreakpoint, LogicalID: logicalID}},
			})
			taken = append(taken, addr)
			addr += size
		}
		watches = append(watches, added)
	}
	return watches, nil
}
