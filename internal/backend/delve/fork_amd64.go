package delve

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// A child would be the program's to see: in SIGCHLD, in wait, and in the times of its children. So the
// thread makes a go-between, which shares its memory, has no exit signal, forks, and is reaped at once.

var _ backend.Forker = (*process)(nil)

const (
	forkAreaSize = 4096
	redZone      = 128
)

// forkStub begins with the system call that makes the go-between, which alone runs the rest. It takes the
// address of two words in rbx, a signal mask and room for the copy's id, and the copy's stack in rbp.
var forkStub = slices.Concat(
	syscallInstruction,
	[]byte{0xbf, unix.SIG_SETMASK, 0, 0, 0}, // mov edi, SIG_SETMASK
	[]byte{0x48, 0x89, 0xde, 0x31, 0xd2},    // mov rsi, rbx; xor edx, edx
	[]byte{0x41, 0xba, maskSize, 0, 0, 0},   // mov r10d, maskSize
	callSequence(unix.SYS_RT_SIGPROCMASK),
	callSequence(unix.SYS_FORK),
	[]byte{0x48, 0x85, 0xc0, 0x74, 13},         // test rax, rax; jz copy
	[]byte{0x48, 0x89, 0x43, 0x08, 0x31, 0xff}, // mov [rbx+8], rax; xor edi, edi
	callSequence(unix.SYS_EXIT),
	callSequence(unix.SYS_SETSID),  // copy:
	[]byte{0x48, 0x89, 0xec, 0xfc}, // mov rsp, rbp; cld
)

// forkMessage is the two words.
type forkMessage struct {
	Mask uint64
	PID  int64
}

func (p *process) Fork(thread int, code []byte) (pid int, err error) {
	code = slices.Concat(forkStub, code)
	if len(code) > forkAreaSize || p.scratch == 0 {
		return 0, errors.New("the process has no room for the code of a copy")
	}
	if p.forkArea == 0 {
		p.forkArea, err = p.AddCode(0, func(uint64) []byte { return make([]byte, forkAreaSize) })
		if err != nil {
			return 0, err
		}
	}
	registers, err := p.Registers(thread)
	if err != nil {
		return 0, err
	}
	err = errors.Join(p.WriteMemory(code, p.forkArea), p.store(forkMessage{Mask: ^uint64(0)}, p.scratch))
	if err != nil {
		return 0, err
	}
	goBetween, err := p.callInForkArea(thread, p.stepWithoutTraps, map[uint64]uint64{
		backend.RAX: unix.SYS_CLONE, backend.RDI: unix.CLONE_VM | unix.CLONE_VFORK | unix.CLONE_UNTRACED, backend.RSI: 0,
		backend.RBX: p.scratch, backend.RBP: (registers.SP() - redZone) &^ 15,
	})
	if err != nil {
		return 0, fmt.Errorf("the process cannot fork: %w", err)
	}
	_, _ = p.callInForkArea(thread, p.rawStep, map[uint64]uint64{ // failing that, a zombie is left
		backend.RAX: unix.SYS_WAIT4, backend.RDI: goBetween, backend.RSI: 0, backend.RDX: unix.WALL, backend.R10: 0,
	})
	return p.forkedPID()
}

func (p *process) forkedPID() (int, error) {
	var result [8]byte
	if err := p.ReadMemory(result[:], p.scratch+8); err != nil {
		return 0, err
	}
	pid := int64(binary.LittleEndian.Uint64(result[:]))
	if pid <= 0 {
		return 0, fmt.Errorf("the process cannot fork: %w", syscall.Errno(-pid))
	}
	return int(pid), nil
}

// callInForkArea has a thread run the stub's system call, and puts it back as it was.
func (p *process) callInForkArea(id int, step func(int) error, registers map[uint64]uint64) (result uint64, err error) {
	thread, ok := p.target.FindThread(id)
	if !ok || p.isCloning(thread) {
		return 0, errors.New("the thread is starting another, or has ended")
	}
	saved, err := thread.Registers()
	if err == nil {
		saved, err = saved.Copy()
	}
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, thread.RestoreRegisters(saved)) }()
	registers[backend.RIP] = p.forkArea
	for number, value := range registers {
		if err := thread.SetReg(number, op.DwarfRegisterFromUint64(value)); err != nil {
			return 0, err
		}
	}
	// A thread that was stopped inside a system call may spend a step on leaving that.
	for range 3 {
		if err := step(id); err != nil {
			return 0, err
		}
		after, err := thread.Registers()
		if err != nil {
			return 0, err
		}
		if after.PC() != p.forkArea {
			return resultIn(after)
		}
	}
	return 0, errors.New("the thread does not move")
}

func resultIn(registers proc.Registers) (uint64, error) {
	const lastErrno = 4095
	result := registers.(*linutil.AMD64Registers).Regs.Rax
	if errno := -result; errno >= 1 && errno <= lastErrno {
		return 0, syscall.Errno(errno)
	}
	return result, nil
}
