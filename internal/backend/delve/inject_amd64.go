package delve

import (
	"errors"
	"maps"
	"slices"
	"syscall"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// The call's number, then its arguments.
var syscallRegisters = []uint64{backend.RAX, backend.RDI, backend.RSI, backend.RDX, backend.R10, backend.R8, backend.R9}

// inject makes a thread run a system call. It overwrites code and registers for good.
func (p *process) inject(id int, call ...uint64) (uint64, error) {
	registers, err := p.Registers(id)
	if err != nil {
		return 0, err
	}
	if err := p.WriteMemory(syscallInstruction, registers.PC()); err != nil {
		return 0, err
	}
	thread, _ := p.target.FindThread(id) // it has registers
	for i, value := range call {
		if err := thread.SetReg(syscallRegisters[i], op.DwarfRegisterFromUint64(value)); err != nil {
			return 0, err
		}
	}
	if err := p.rawStep(id); err != nil {
		return 0, err
	}
	if registers, err = p.Registers(id); err != nil {
		return 0, err
	}
	const lastErrno = 4095
	if errno := -registers[backend.RAX]; errno >= 1 && errno <= lastErrno {
		return 0, syscall.Errno(errno)
	}
	return registers[backend.RAX], nil
}

// borrow is inject, leaving no trace. It uses a thread at a trap: any other may be inside a call.
func (p *process) borrow(call ...uint64) (uint64, error) {
	idle := slices.DeleteFunc(slices.Sorted(maps.Keys(p.standing)), func(id int) bool { return p.faulted[id] != nil })
	if len(idle) == 0 {
		return 0, errors.New("no thread stands at a trap")
	}
	thread, ok := p.target.FindThread(idle[0])
	if !ok {
		return 0, errors.New("the thread has ended")
	}
	saved, err := thread.Registers()
	if err == nil {
		saved, err = saved.Copy()
	}
	code := make([]byte, len(syscallInstruction))
	if err == nil {
		err = p.ReadMemory(code, saved.PC())
	}
	if err != nil {
		return 0, err
	}
	result, err := p.inject(idle[0], call...)
	return result, errors.Join(err, p.WriteMemory(code, saved.PC()), thread.RestoreRegisters(saved))
}

func (p *process) AddCode(code []byte) (uint64, error) {
	const arenaSize, alignment = 64 << 10, 16
	size := (uint64(len(code)) + alignment - 1) / alignment * alignment
	if size > p.arena.left {
		length := max(size, arenaSize)
		addr, err := p.borrow(unix.SYS_MMAP, 0, length, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, ^uint64(0), 0)
		if err != nil {
			return 0, err
		}
		p.arena = arena{addr, length}
	}
	addr := p.arena.next
	p.arena = arena{addr + size, p.arena.left - size}
	return addr, p.WriteMemory(code, addr)
}

// arena is the unused part of the memory that holds added code.
type arena struct{ next, left uint64 }
