package delve

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// arena is the unused part of some memory that holds added code.
type arena struct{ next, left uint64 }

const (
	arenaSize     = 64 << 10
	codeAlignment = 64
	shortJump     = 1 << 30
)

func distance(a, b uint64) uint64 { return max(a, b) - min(a, b) }

func (p *process) AddCode(near uint64, code func(at uint64) []byte) (uint64, error) {
	roundUp := func(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }
	size := roundUp(uint64(len(code(near))), codeAlignment)
	i := slices.IndexFunc(p.arenas, func(a arena) bool { return a.left >= size && (near == 0 || distance(a.next, near) < shortJump) })
	if i < 0 {
		length := roundUp(size, arenaSize)
		addr, err := p.roomNear(near, length)
		if err == nil {
			addr, err = p.allocate(p.spareThread(), addr, length, unix.PROT_READ|unix.PROT_EXEC)
		}
		if err != nil {
			return 0, err
		}
		i, p.arenas = len(p.arenas), append(p.arenas, arena{addr, length})
	}
	addr := p.arenas[i].next
	p.arenas[i] = arena{addr + size, p.arenas[i].left - size}
	return addr, p.WriteMemory(code(addr), addr)
}

var _ backend.Allocator = (*process)(nil)

func (p *process) AddData(size uint64) (uint64, error) {
	return p.allocate(p.spareThread(), 0, size, unix.PROT_READ|unix.PROT_WRITE)
}

// roomNear finds unused addresses just below some mapping, as the kernel would choose them.
func (p *process) roomNear(near, size uint64) (best uint64, err error) {
	if near == 0 {
		return 0, nil
	}
	mappings, err := procfs.Mappings(p.pid)
	end := uint64(1 << 20) // the lowest addresses cannot be mapped
	for _, mapping := range mappings {
		if at := mapping.Start - size; mapping.Start >= end+size && mapping.Path != "[stack]" && (best == 0 || distance(at, near) < distance(best, near)) {
			best = at
		}
		end = mapping.End
	}
	if err == nil && (best == 0 || distance(best, near) >= shortJump) {
		err = errors.New("there is no free memory near the code")
	}
	return best, err
}

type patch struct {
	addr          uint64
	before, after []byte
}

func (p *process) Patch(data []byte, addr uint64) error {
	current := make([]byte, len(data))
	if err := p.ReadMemory(current, addr); err != nil {
		return err
	}
	if earlier := p.patches[addr]; bytes.Equal(earlier.after, current) {
		current = earlier.before
	}
	if p.patches == nil {
		p.patches = map[uint64]patch{}
	}
	p.patches[addr] = patch{addr, current, slices.Clone(data)}
	return p.WriteMemory(data, addr)
}

// intactPatches gives them in order, and forgets any whose memory has since been unmapped, or used for something else.
func (p *process) intactPatches() []patch {
	maps.DeleteFunc(p.patches, func(addr uint64, patched patch) bool {
		current := make([]byte, len(patched.after))
		return p.ReadMemory(current, addr) != nil || !bytes.Equal(current, patched.after) || bytes.Equal(current, patched.before)
	})
	return slices.SortedFunc(maps.Values(p.patches), func(a, b patch) int { return cmp.Compare(a.addr, b.addr) })
}

func (p *process) undoPatches() (err error) {
	for _, patched := range p.intactPatches() {
		for _, thread := range p.Threads() {
			for err == nil && p.standsWithin(thread, patched.addr+1, patched.addr+uint64(len(patched.after))) {
				err = p.rawStep(thread)
			}
		}
		err = errors.Join(err, p.WriteMemory(patched.before, patched.addr))
	}
	return err
}

func (p *process) standsWithin(thread int, start, end uint64) bool {
	registers, err := p.Registers(thread)
	return err == nil && start <= registers.PC() && registers.PC() < end
}
