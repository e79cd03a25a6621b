package delve

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// action is the kernel's struct sigaction.
type action struct{ Handler, Flags, Restorer, Mask uint64 }

const (
	defaultHandler = 0
	ignoreHandler  = 1
	resenderFlags  = 0x04000000 | 0x08000000 | 0x80000000 // SA_RESTORER, SA_ONSTACK, SA_RESETHAND
	maskSize       = 8
)

// scratchSize is the room that we map for the structures that our own system calls take.
const scratchSize = 4096

func (p *process) watchFaults() (err error) {
	thread := p.spareThread()
	p.handlers, p.signalStacks = map[syscall.Signal]uint64{}, map[int]uint64{}
	if p.scratch, err = p.allocate(thread, 0, scratchSize, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return err
	}
	if p.resender, err = p.AddCode(0, func(uint64) []byte { return resender }); err != nil {
		return err
	}
	for _, signal := range faultSignals {
		err = errors.Join(err, p.watchHandler(thread, signal))
	}
	for _, other := range p.target.ThreadList() {
		if !p.isCloning(other) {
			_ = p.giveSignalStack(other.ThreadID()) // without one, only an overflow of its stack goes unseen
		}
	}
	return err
}

func (p *process) load(value any, addr uint64) error {
	data := make([]byte, binary.Size(value))
	err := p.ReadMemory(data, addr)
	_, _ = binary.Decode(data, binary.LittleEndian, value) // it fits
	return err
}

func (p *process) store(value any, addr uint64) error {
	data, _ := binary.Append(nil, binary.LittleEndian, value) // its size is fixed
	return p.WriteMemory(data, addr)
}

func (p *process) actionOf(thread int, signal syscall.Signal) (current action, err error) {
	if _, err = p.borrow(thread, unix.SYS_RT_SIGACTION, uint64(signal), 0, p.scratch, maskSize); err == nil {
		err = p.load(&current, p.scratch)
	}
	return current, err
}

func (p *process) setAction(thread int, signal syscall.Signal, wanted action) error {
	err := p.store(wanted, p.scratch)
	if err == nil {
		_, err = p.borrow(thread, unix.SYS_RT_SIGACTION, uint64(signal), p.scratch, 0, maskSize)
	}
	return err
}

// watchHandler moves a signal's trap to its present handler.
func (p *process) watchHandler(thread int, signal syscall.Signal) error {
	current, err := p.actionOf(thread, signal)
	if err == nil && current.Handler == defaultHandler {
		current = action{p.resender, resenderFlags, p.resender + uint64(len(resender)-restorerSize), 0}
		err = p.setAction(thread, signal, current)
	}
	if err != nil {
		return err
	}
	old := p.handlers[signal]
	if p.handlers[signal] = current.Handler; !slices.Contains(slices.Collect(maps.Values(p.handlers)), old) {
		err = p.removeTrap(old, ownerFault)
	}
	if err != nil || current.Handler == ignoreHandler {
		return err
	}
	return p.addTrap(current.Handler, ownerFault)
}

// stepSetHandler takes a thread through a sigaction, which must not reveal the resender.
func (p *process) stepSetHandler(thread int) error {
	before, err := p.Registers(thread)
	if err == nil {
		err = p.rawStep(thread)
	}
	signal, given, previous := syscall.Signal(int32(before[backend.RDI])), before[backend.RSI], before[backend.RDX]
	if err != nil || p.resender == 0 || !slices.Contains(faultSignals, signal) {
		return err
	}
	if old := new(action); previous != 0 && p.load(old, previous) == nil && old.Handler == p.resender {
		err = p.store(action{}, previous)
	}
	if err == nil && given != 0 {
		_ = p.watchHandler(thread, signal) // a handler at a bad address is the program's own affair
	}
	return err
}

func (p *process) restoreHandlers() (err error) {
	thread := p.spareThread()
	for _, signal := range faultSignals {
		if p.resender != 0 && p.handlers[signal] == p.resender {
			err = errors.Join(err, p.setAction(thread, signal, action{}))
		}
	}
	return err
}

// giveSignalStack lets a handler run after the thread's own stack has overflowed.
func (p *process) giveSignalStack(thread int) (err error) {
	const size, disabled = signalStackSize, 2
	var stack struct{ Addr, Flags, Size uint64 }
	if p.scratch == 0 {
		return nil
	}
	if _, err = p.borrow(thread, unix.SYS_SIGALTSTACK, 0, p.scratch); err == nil {
		err = p.load(&stack, p.scratch)
	}
	if err != nil || stack.Flags&disabled == 0 {
		return err
	}
	stack.Addr, stack.Flags, stack.Size = 0, 0, size
	for _, owner := range slices.Sorted(maps.Keys(p.signalStacks)) {
		if _, alive := p.target.FindThread(owner); !alive || owner == thread {
			stack.Addr = p.signalStacks[owner]
			delete(p.signalStacks, owner)
			break
		}
	}
	if stack.Addr == 0 {
		if stack.Addr, err = p.allocate(thread, 0, size, unix.PROT_READ|unix.PROT_WRITE); err != nil {
			return err
		}
	}
	p.signalStacks[thread] = stack.Addr
	if err = p.store(stack, p.scratch); err == nil {
		_, err = p.borrow(thread, unix.SYS_SIGALTSTACK, p.scratch, 0)
	}
	return err
}
