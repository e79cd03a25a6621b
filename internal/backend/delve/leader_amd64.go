package delve

import (
	"bytes"
	"slices"

	"golang.org/x/sys/unix"
)

// A main thread that leaves by pthread_exit is a zombie until the others have ended. Delve would wait for
// it to stop, and /proc would no longer show the memory. So it sleeps instead, having done what the kernel
// does for a thread that ends. The C library has counted it out, so the last of the others ends the program.

var (
	// exitNumber is "mov edx, exit". After some padding comes exitLoop, which makes that call.
	exitNumber = []byte{0xba, unix.SYS_EXIT, 0, 0, 0}
	exitLoop   = []byte{0x31, 0xff, 0x89, 0xd0, 0x0f, 0x05, 0xeb, 0xf8}
)

// keepLeader patches the C library's code, which lies at start, wherever it ends a thread.
func (p *process) keepLeader(code []byte, start uint64) error {
	const mostPadding = 16
	for _, offset := range offsetsOf(exitNumber, code) {
		after := code[offset+len(exitNumber):]
		if !bytes.Contains(after[:min(len(after), mostPadding+len(exitLoop))], exitLoop) {
			continue
		}
		addr := start + uint64(offset)
		stub, err := p.AddCode(addr, func(uint64) []byte { return exitStub() })
		if err != nil {
			continue // few programs need it
		}
		if err := p.Patch(jump(addr, stub), addr); err != nil {
			return err
		}
	}
	return nil
}

// exitStub ends any other thread, without using its stack, which may have been freed.
func exitStub() []byte {
	const futexWake = 1
	exit := slices.Concat([]byte{0x31, 0xff}, callSequence(unix.SYS_EXIT)) // xor edi, edi
	wakeJoiner := slices.Concat([]byte{
		0x5f, 0x83, 0x27, 0x00, // pop rdi; and dword [rdi], 0
		0xbe, futexWake, 0, 0, 0, 0xba, 1, 0, 0, 0, // mov esi, futexWake; mov edx, 1
	}, callSequence(unix.SYS_FUTEX))
	sleep := callSequence(unix.SYS_PAUSE)
	return slices.Concat(
		callSequence(unix.SYS_GETPID), []byte{0x89, 0xc6}, // mov esi, eax
		callSequence(unix.SYS_GETTID), []byte{0x39, 0xf0, 0x74, byte(len(exit))}, // cmp eax, esi; je leader
		exit,
		[]byte{
			0x6a, ^byte(bitOf(unix.SIGTRAP)), // leader: push a set of all signals but a step's
			0x31, 0xff, 0x48, 0x89, 0xe6, // xor edi, edi, which is SIG_BLOCK; mov rsi, rsp
			0x31, 0xd2, 0x41, 0xba, maskSize, 0, 0, 0, // xor edx, edx; mov r10d, maskSize
		}, callSequence(unix.SYS_RT_SIGPROCMASK),
		[]byte{0xbf, unix.PR_GET_TID_ADDRESS, 0, 0, 0}, callSequence(unix.SYS_PRCTL), // mov edi, …
		[]byte{0x85, 0xc0, 0x75, byte(len(wakeJoiner))}, // test eax, eax; jnz sleep
		wakeJoiner,
		sleep, []byte{0xeb, byte(-len(sleep) - 2)}, // jmp sleep
	)
}
