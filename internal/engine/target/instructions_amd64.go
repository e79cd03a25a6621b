package target

import (
	"bytes"
	"fmt"

	"golang.org/x/arch/x86/x86asm"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

const longestInstruction = 15

// Instruction is a decoded instruction.
type Instruction struct {
	debugger.Instruction
	IsCall, IsSystemCall bool
}

// End is the address of the next instruction.
func (i Instruction) End() uint64 { return i.Addr + uint64(max(len(i.Bytes), 1)) }

// The decoder lacks this one, with which many functions begin.
var endBranch = []byte{0xf3, 0x0f, 0x1e, 0xfa}

// Decode reads the instruction at an address.
func (t *Target) Decode(addr uint64) Instruction {
	code := make([]byte, longestInstruction)
	for len(code) > 0 && t.Memory().ReadMemory(code, addr) != nil {
		code = code[:len(code)-1]
	}
	found := unknownInstruction(addr, "unreadable memory")
	decoded, err := x86asm.Decode(code, 64)
	switch {
	case len(code) == 0:
	case bytes.HasPrefix(code, endBranch):
		found.Bytes, found.Text = endBranch, "endbr64"
	case err != nil || decoded.Op == 0:
		found.Bytes, found.Text = code[:1], fmt.Sprintf(".byte %#x", code[0])
	default:
		found.Bytes = code[:decoded.Len]
		found.Text = x86asm.IntelSyntax(decoded, addr, func(to uint64) (string, uint64) { return t.functionBeginningAt(to), to })
		found.IsCall = decoded.Op == x86asm.CALL
		found.IsSystemCall = decoded.Op == x86asm.SYSCALL
	}
	found.Symbol = t.functionBeginningAt(addr)
	return found
}
