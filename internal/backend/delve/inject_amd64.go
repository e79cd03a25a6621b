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

// spareThread picks one to borrow: one at a trap if possible, since any other may be inside a call.
func (p *process) spareThread() int {
	for _, id := range slices.Concat(slices.Sorted(maps.Keys(p.standing)), p.Threads()) {
		if thread, ok := p.target.FindThread(id); ok && !p.isCloning(thread) {
			return id
		}
	}
	return p.pid
}

// borrow is inject, leaving no trace. A call that the thread was in restarts when it resumes.
func (p *process) borrow(id int, call ...uint64) (uint64, error) {
	thread, ok := p.target.FindThread(id)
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
	result, err := p.inject(id, call...)
	return result, errors.Join(err, p.WriteMemory(code, saved.PC()), thread.RestoreRegisters(saved))
}

func (p *process) allocate(thread int, at, size, protection uint64) (uint64, error) {
	flags := uint64(unix.MAP_PRIVATE | unix.MAP_ANONYMOUS)
	if at != 0 {
		flags |= unix.MAP_FIXED_NOREPLACE
	}
	return p.borrow(thread, unix.SYS_MMAP, at, size, protection, flags, ^uint64(0), 0)
}
