package delve

import (
	"errors"

	"golang.org/x/sys/unix"
)

// A trap stops every thread, so one at each thread's start would cost in proportion to those alive.
// Instead, stubs in the process let a thread start, and give it a signal stack from a pool. They trap
// only when the pool has run out, and it is then made as large again as the threads alive.
//
// That trap matters in itself: without one, a program that creates threads nonstop keeps Delve from
// ever completing a stop.
//
// Another stub spares a trap for the handlers of other signals than a fault's.

// poolHeader begins the pool, and its slots follow.
type poolHeader struct{ Next, Count uint64 }

// poolSlot is the kernel's stack_t, and the thread that has taken it.
type poolSlot struct{ Addr, Flags, Size, Owner uint64 }

const (
	poolHeaderSize, poolSlotSize = 16, 32
	mostSlots                    = 1 << 15
	spareSlots                   = 16
	signalStackSize              = 256 << 10
)

// guard makes a system call stop the thread if it needs our care. addr is that of its callSequence.
func (p *process) guard(number uint32, addr uint64) error {
	if stub := callStub(number, p.pool, addr+jumpSize); stub != nil && p.pool != 0 {
		if at, err := p.AddCode(addr, stub); err == nil { // without room for it, a plain guard does
			slowPath := at + uint64(len(stub(at))) - jumpSize
			return errors.Join(p.addTrap(slowPath, ownerGuard), p.Patch(jump(addr, at), addr))
		}
	}
	return p.addTrap(addr, ownerGuard)
}

// makePool leaves it empty, so that a program without threads pays nothing.
func (p *process) makePool() {
	const size = poolHeaderSize + mostSlots*poolSlotSize
	p.pool, _ = p.allocate(p.spareThread(), 0, size, unix.PROT_READ|unix.PROT_WRITE) // without one, every start traps
}

// refillPool takes back the stacks of the threads that have ended, and adds more if those are few.
func (p *process) refillPool(thread int) error {
	var header poolHeader
	if err := p.load(&header, p.pool); err != nil || header.Next < header.Count {
		return err
	}
	slots := make([]poolSlot, min(header.Count, mostSlots))
	if err := p.load(slots, p.pool+poolHeaderSize); err != nil {
		return err
	}
	for i, slot := range slots {
		if _, alive := p.target.FindThread(int(slot.Owner)); !alive {
			slots[i].Owner = 0
		}
	}
	wanted := min(2*len(p.target.ThreadList())+spareSlots, mostSlots)
	slots = append(slots, p.newSlots(thread, wanted-len(slots))...)
	return errors.Join(p.store(slots, p.pool+poolHeaderSize), p.store(poolHeader{Count: uint64(len(slots))}, p.pool))
}

// newSlots gives none if there is no memory for them.
func (p *process) newSlots(thread, count int) (slots []poolSlot) {
	if count <= 0 {
		return nil
	}
	base, err := p.allocate(thread, 0, uint64(count)*signalStackSize, unix.PROT_READ|unix.PROT_WRITE)
	if err != nil {
		return nil
	}
	for i := range uint64(count) {
		slots = append(slots, poolSlot{Addr: base + i*signalStackSize, Size: signalStackSize})
	}
	return slots
}
