package forked

import (
	"encoding/binary"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// entryCode is what a copy begins with. It forgets what the program's threads held, and runs some Python on a
// new thread, which has none of their state: no call half made, no trace function, and a whole stack.
func entryCode(python Python, script string) []byte {
	word := binary.LittleEndian.AppendUint64
	half := func(code []byte, n int) []byte { return binary.LittleEndian.AppendUint32(code, uint32(n)) }
	call := func(function uint64) []byte { return append(word([]byte{0x48, 0xb8}, function), 0xff, 0xd0) } // mov rax, function; call rax
	syscall := func(number int) []byte { return append(half([]byte{0xb8}, number), 0x0f, 0x05) }           // mov eax, number; syscall
	// passing skips the code that comes before the first argument's target.
	passing := func(between []byte) []byte {
		return append(half([]byte{0x48, 0x8d, 0x3d}, len(between)), between...) // lea rdi, [rip+length]
	}
	noSecondArgument := []byte{0x31, 0xf6} // xor esi, esi

	code := slices.Concat(half([]byte{0xbf}, unix.PR_SET_PTRACER), half([]byte{0xbe}, os.Getpid()), syscall(unix.SYS_PRCTL))
	for _, held := range python.Held {
		code = word(append(code, 0x48, 0xbf), held.Start)         // mov rdi, start
		code = half(append(code, 0xb9), int(held.End-held.Start)) // mov ecx, length
		code = append(code, 0x31, 0xc0, 0xf3, 0xaa)               // xor eax, eax; rep stosb
	}
	idle := append(syscall(unix.SYS_PAUSE), 0xeb, 0xf7) // and jump back
	code = append(code, passing(slices.Concat(noSecondArgument, call(python.StartThread), idle))...)

	// A kernel may have had subnormal floats flushed. The push also aligns the stack.
	code = append(code, 0x68, 0x80, 0x1f, 0, 0, 0x0f, 0xae, 0x14, 0x24) // push 0x1f80; ldmxcsr [rsp]
	code = append(code, call(python.TakeGIL)...)
	if python.StopTracing != 0 {
		code = slices.Concat(code, call(python.ThreadState), []byte{0x48, 0x89, 0xc7}, call(python.StopTracing)) // mov rdi, rax
	}
	code = append(code, passing(slices.Concat(noSecondArgument, call(python.Run), syscall(unix.SYS_EXIT_GROUP)))...)
	return append(append(code, script...), 0)
}
