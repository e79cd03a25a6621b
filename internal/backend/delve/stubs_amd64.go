package delve

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

// The stubs of threads.go. Each replaces the "mov eax, number" before a system call, where rax, rcx,
// r11 and the flags are free. Each ends in a jump to that call, which only its slow path reaches.

const jumpSize = 5

func jump(from, to uint64) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0xe9}, uint32(to-from-jumpSize))
}

// callStub gives nil for a call that always needs its guard.
func callStub(number uint32, pool, call uint64) func(at uint64) []byte {
	var fast []byte
	switch number {
	case unix.SYS_CLONE:
		fast = cloneTest(pool, []byte{0xf7, 0xc7}) // test edi, …
	case unix.SYS_CLONE3:
		fast = cloneTest(pool, []byte{0xf7, 0x07}) // test dword [rdi], …
	case unix.SYS_SET_ROBUST_LIST:
		fast = stackClaim(pool)
	case unix.SYS_RT_SIGACTION:
		fast = signalTest()
	default:
		return nil
	}
	setNumber := callSequence(number)[:jumpSize]
	return func(at uint64) []byte {
		code := slices.Clone(fast)
		for range 2 { // the fast path, then the slow one
			code = append(code, setNumber...)
			code = append(code, jump(at+uint64(len(code)), call)...)
		}
		return code
	}
}

// pathSize is what a branch skips to get from the fast path's end to the slow one.
const pathSize = 2 * jumpSize

func loadPool(pool uint64) []byte {
	return binary.LittleEndian.AppendUint64([]byte{0x48, 0xb9}, pool) // mov rcx, pool
}

// cloneTest falls through for a new thread, if the pool has a stack left for it.
func cloneTest(pool uint64, testFlags []byte) []byte {
	hasStack := slices.Concat(loadPool(pool), []byte{
		0x48, 0x8b, 0x01, // mov rax, [rcx+Next]
		0x48, 0x3b, 0x41, 0x08, // cmp rax, [rcx+Count]
		0x73, pathSize, // jae slow
	})
	isThread := binary.LittleEndian.AppendUint32(testFlags, unix.CLONE_THREAD)
	return slices.Concat(isThread, []byte{0x74, byte(len(hasStack) + pathSize)}, hasStack) // jz slow
}

// signalTest falls through for a signal that no fault raises. Python asks about every one as it starts.
func signalTest() (code []byte) {
	for _, signal := range faultSignals {
		code = append([]byte{
			0x83, 0xff, byte(signal), // cmp edi, signal
			0x74, byte(len(code) + pathSize), // je slow
		}, code...)
	}
	return code
}

// stackClaim falls through once the thread has a signal stack. A slot is taken in one instruction, so
// the pool can be refilled wherever the threads stand.
func stackClaim(pool uint64) []byte {
	save := []byte{
		0x48, 0x8d, 0x64, 0x24, 0x80, // lea rsp, [rsp-128], past the red zone
		0x57, 0x56, // push rdi; push rsi
		0xb8, unix.SYS_GETTID, 0, 0, 0, 0x0f, 0x05, // mov eax, gettid; syscall
		0x48, 0x89, 0xc6, // mov rsi, rax
	}
	install := []byte{
		0x31, 0xf6, // xor esi, esi
		0xb8, unix.SYS_SIGALTSTACK, 0, 0, 0, 0x0f, 0x05, // mov eax, sigaltstack; syscall
		0xf9, // stc
	}
	take := []byte{
		0x48, 0xc1, 0xe7, 0x05, // shl rdi, 5
		0x48, 0x8d, 0x7c, 0x39, 0x10, // lea rdi, [rcx+rdi+16]
		0x31, 0xc0, // xor eax, eax
		0xf0, 0x48, 0x0f, 0xb1, 0x77, 0x18, // lock cmpxchg [rdi+Owner], rsi
	}
	search := slices.Concat([]byte{
		0xbf, 1, 0, 0, 0, // mov edi, 1
		0xf0, 0x48, 0x0f, 0xc1, 0x39, // lock xadd [rcx+Next], rdi
		0x48, 0x3b, 0x79, 0x08, // cmp rdi, [rcx+Count]
		0x73, byte(len(take) + 2 + len(install)), // jae restore
	}, take)
	search = append(search, 0x75, byte(-len(search)-2)) // jnz search
	restore := []byte{
		0x5e, 0x5f, // pop rsi; pop rdi
		0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0, // lea rsp, [rsp+128]
		0x73, pathSize, // jnc slow
	}
	return slices.Concat(save, loadPool(pool), search, install, restore)
}
