package opencl

import (
	"encoding/binary"
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

// Once PoCL has looked a work-group function up, only a jump at its start can lead to a stub.

const jumpLength = 5

func jump(from, to uint64) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0xe9}, uint32(to-from-jumpLength))
}

// displaced gives the instructions that a jump at the start of a work-group function would overwrite,
// if they can run anywhere. They make its frame or fetch its arguments, so no loop comes back to them.
func displaced(code []byte) ([]byte, bool) {
	length := 0
	for length < jumpLength {
		next, err := x86asm.Decode(code[length:], 64)
		if err != nil || !slices.Contains([]x86asm.Op{x86asm.PUSH, x86asm.MOV, x86asm.SUB, x86asm.AND}, next.Op) || next.PCRel != 0 {
			return nil, false
		}
		length += next.Len
	}
	return code[:length], true
}

// resumption is code for an address, which stands in for the function whose start was displaced.
func resumption(at uint64, moved []byte, function uint64) []byte {
	return slices.Concat(moved, jump(at+uint64(len(moved)), function+uint64(len(moved))))
}
