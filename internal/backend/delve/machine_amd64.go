package delve

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"unsafe"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"golang.org/x/arch/x86/x86asm"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

const trapInstruction = 0xcc

var (
	syscallInstruction = []byte{0x0f, 0x05}
	guardedCalls       = []uint32{unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_CLONE, unix.SYS_CLONE3, unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_RT_SIGACTION, unix.SYS_SET_ROBUST_LIST}
)

// callSequence is "mov eax, number; syscall".
func callSequence(number uint32) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte{0xb8}, number), syscallInstruction...)
}

func (p *process) Registers(id int) (backend.Registers, error) {
	if atFault := p.faulted[id]; atFault != nil {
		return *atFault, nil
	}
	thread, ok := p.target.FindThread(id)
	if alive, _ := p.target.Valid(); !ok || !alive {
		return backend.Registers{}, fmt.Errorf("no thread %d", id)
	}
	all, err := thread.Registers()
	if err != nil {
		return backend.Registers{}, fmt.Errorf("cannot read the registers of thread %d: %w", id, err)
	}
	r := all.(*linutil.AMD64Registers).Regs
	return backend.Registers{
		r.Rax, r.Rdx, r.Rcx, r.Rbx, r.Rsi, r.Rdi, r.Rbp, r.Rsp,
		r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15, r.Rip,
	}, nil
}

func (p *process) Call(id int, function uint64) error {
	registers, err := p.Registers(id)
	if err != nil {
		return err
	}
	thread, _ := p.target.FindThread(id) // it has registers
	delete(p.standing, id)
	return errors.Join(
		p.WriteMemory(binary.LittleEndian.AppendUint64(nil, registers.PC()), registers.SP()-8),
		thread.SetReg(backend.RSP, op.DwarfRegisterFromUint64(registers.SP()-8)),
		thread.SetReg(backend.RIP, op.DwarfRegisterFromUint64(function)))
}

// isCloning recognises a thread that Delve may have stopped half-way through a system call.
func (p *process) isCloning(thread proc.Thread) bool {
	all, err := thread.Registers()
	if err != nil {
		return true
	}
	r := all.(*linutil.AMD64Registers).Regs
	return (r.Orig_rax == unix.SYS_CLONE || r.Orig_rax == unix.SYS_CLONE3) && -r.Rax == uint64(unix.ENOSYS)
}

// nextStringStore describes a thread that stands at a `rep stos` or a `rep movs`.
func (p *process) nextStringStore(id int) (stringStore, bool) {
	const longest, directionFlag = 4, 1 << 10
	thread, ok := p.target.FindThread(id)
	if !ok {
		return stringStore{}, false
	}
	all, err := thread.Registers()
	if err != nil {
		return stringStore{}, false
	}
	r := all.(*linutil.AMD64Registers).Regs
	code := make([]byte, longest)
	if p.ReadMemory(code, r.Rip) != nil {
		return stringStore{}, false
	}
	instruction, err := x86asm.Decode(code, 64)
	size := stringStoreSizes[instruction.Op]
	if err != nil || size == 0 || !slices.Contains(instruction.Prefix[:], x86asm.PrefixREP) {
		return stringStore{}, false
	}
	if r.Eflags&directionFlag != 0 {
		return stringStore{r.Rdi, r.Rdi + size}, true
	}
	return stringStore{r.Rdi, r.Rdi - size}, true
}

var stringStoreSizes = map[x86asm.Op]uint64{
	x86asm.STOSB: 1, x86asm.STOSW: 2, x86asm.STOSD: 4, x86asm.STOSQ: 8,
	x86asm.MOVSB: 1, x86asm.MOVSW: 2, x86asm.MOVSD: 4, x86asm.MOVSQ: 8,
}

// pendingCall classifies the system call that a thread's next instruction makes.
func (p *process) pendingCall(thread int) (callKind, error) {
	registers, err := p.Registers(thread)
	if err != nil {
		return callOther, err
	}
	var word [8]byte
	if readable := p.ReadMemory(word[:2], registers.PC()) == nil; !readable || !bytes.HasPrefix(word[:], syscallInstruction) {
		return callOther, nil
	}
	flags := registers[backend.RDI]
	switch registers[backend.RAX] {
	case unix.SYS_EXECVE, unix.SYS_EXECVEAT:
		return callExec, nil
	case unix.SYS_RT_SIGACTION:
		return callSetHandler, nil
	case unix.SYS_SET_ROBUST_LIST: // a new thread's first call
		return callThreadStart, nil
	case unix.SYS_FORK, unix.SYS_VFORK:
		return callNewProcess, nil
	case unix.SYS_CLONE3:
		_ = p.ReadMemory(word[:], flags) // with a bad pointer the call fails, whatever we take it for
		flags = binary.LittleEndian.Uint64(word[:])
	case unix.SYS_CLONE:
	default:
		return callOther, nil
	}
	if flags&unix.CLONE_THREAD != 0 {
		return callNewThread, nil
	}
	return callNewProcess, nil
}

// clearRestartFlag makes one of Go's own signal handlers interrupt system calls.
func clearRestartFlag(signal syscall.Signal) error {
	const saRestart, maskSize = 0x10000000, 8
	var action struct{ handler, flags, restorer, mask uint64 }
	if _, _, errno := syscall.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0); errno != 0 {
		return errno
	}
	action.flags &^= saRestart
	if _, _, errno := syscall.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// endlessLoop jumps to itself.
var endlessLoop = []byte{0xeb, 0xfe}
