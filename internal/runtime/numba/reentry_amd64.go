package numba

import (
	"encoding/binary"
	"slices"
)

// reentryCode calls into Python, keeping the result registers and any exception that is being raised.
func reentryCode(functions reentry) []byte {
	call := func(function uint64) []byte {
		return append(binary.LittleEndian.AppendUint64([]byte{0x48, 0xb8}, function), 0xff, 0xd0) // mov rax, function; call rax
	}
	exception := func(opcode byte) []byte { // rdi, rsi and rdx, with [rsp], [rsp+8] and [rsp+16]
		return []byte{0x48, opcode, 0x3c, 0x24, 0x48, opcode, 0x74, 0x24, 8, 0x48, opcode, 0x54, 0x24, 16}
	}
	const lea, mov = 0x8d, 0x8b
	return slices.Concat(
		[]byte{0x50, 0x52, 0x48, 0x83, 0xec, 24}, // push rax, rdx; sub rsp, 24
		exception(lea), call(functions.Fetch), call(functions.Call), exception(mov), call(functions.Restore),
		[]byte{0x48, 0x83, 0xc4, 24, 0x5a, 0x58, 0xc3}, // add rsp, 24; pop rdx, rax; ret
	)
}
