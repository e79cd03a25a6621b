package opencl

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// PoCL calls a function for each work-group, with the arguments, the launch's sizes and the group's id.
// The kernel soon overwrites those registers. So PoCL is made to call a stub of ours, which keeps them on
// the stack. It also fills the kernel's frame with a pattern, by which a variable that is not set is known.

const unsetByte = 0xa5

// groupStub gives the stub's code, and two offsets in it: one that only the groups in a box pass, and
// the one to which the kernel returns. The box is the last thing in it.
func groupStub(target uint64, frameSize uint32, size triple) (code []byte, gateOffset, returnOffset uint64) {
	order := binary.LittleEndian
	code = []byte{0x41, 0x50, 0x51, 0x52, 0x56, 0x57} // push r8, rcx, rdx, rsi, rdi
	// Each of these is the end of an instruction's 32-bit displacement.
	var toBox, pastGate []int
	for axis := range size {
		within := func() {
			for _, outside := range []byte{0x8c, 0x8f} { // jl, then jg
				code = append(code, 0x48, 0x3b, 0x05, 0, 0, 0, 0, 0x0f, outside, 0, 0, 0, 0) // cmp rax, [bound]; jump
				toBox, pastGate = append(toBox, len(code)-6), append(pastGate, len(code))
			}
		}
		code = append(code, 0x48, 0x8b, 0x44, 0x24, byte(16+8*axis)) // mov rax, the group's id
		within()
		code = order.AppendUint32(append(code, 0x48, 0x69, 0xc0), uint32(size[axis])) // imul rax, rax, size
		code = append(code, 0x48, 0x03, 0x46, byte(24+8*axis))                        // add rax, the offset
		within()
	}
	gateOffset = uint64(len(code))
	code = slices.Concat(code,
		[]byte{0x66, 0x90},                                             // nop
		[]byte{0x49, 0x89, 0xfa, 0x49, 0x89, 0xcb},                     // mov r10, rdi; mov r11, rcx
		order.AppendUint32([]byte{0x48, 0x8d, 0xbc, 0x24}, -frameSize), // lea rdi, [rsp - size]
		order.AppendUint32([]byte{0xb9}, frameSize),                    // mov ecx, size
		[]byte{0xb0, unsetByte, 0xf3, 0xaa},                            // mov al, pattern; rep stosb
		[]byte{0x4c, 0x89, 0xd7, 0x4c, 0x89, 0xd9},                     // mov rdi, r10; mov rcx, r11
		order.AppendUint64([]byte{0x48, 0xb8}, target),                 // mov rax, target
		[]byte{0xff, 0xd0},                                             // call rax
	)
	returnOffset = uint64(len(code))
	code = append(code, 0x48, 0x83, 0xc4, 40, 0xc3) // add rsp, 40; ret
	for i := range toBox {
		order.PutUint32(code[toBox[i]-4:], uint32(len(code)+8*i-toBox[i]))
		order.PutUint32(code[pastGate[i]-4:], uint32(int(gateOffset)+2-pastGate[i]))
	}
	return append(code, everywhere.encode(size)...), gateOffset, returnOffset
}

// groupCall is what the stub keeps.
type groupCall struct {
	arguments, context uint64
	group              triple
}

func readGroupCall(stub *symbols.Frame, mem types.Memory) (groupCall, error) {
	sp, _ := stub.Register(backend.RSP) // known in every frame
	words, err := types.ReadWords(mem, sp, 5)
	if err != nil {
		return groupCall{}, err
	}
	return groupCall{uint64(words[0]), uint64(words[1]), triple(words[2:])}, nil
}

// stackNeeded reads the "sub rsp" in a prologue. The margin covers a small frame, which has a
// shorter form or none, and the wrapper, the saved registers and the alignment.
func stackNeeded(code []byte) uint32 {
	const prologue, margin = 48, 1024
	if _, operand, found := bytes.Cut(code[:min(len(code), prologue)], []byte{0x48, 0x81, 0xec}); found && len(operand) >= 4 {
		return binary.LittleEndian.Uint32(operand) + margin
	}
	return margin
}
