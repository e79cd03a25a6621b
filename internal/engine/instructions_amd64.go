package engine

import (
	"encoding/binary"
	"fmt"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"github.com/dap-numba/dap-numba/types"
)

const longestInstruction = 15

func jumpInstruction(from, to uint64) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0xe9}, uint32(to-from-5))
}

// Instruction is one machine instruction.
type Instruction struct {
	Addr uint64
	// Bytes is empty where memory cannot be read.
	Bytes []byte
	Text  string
	// Symbol is the function that begins here, if one does.
	Symbol string

	operation x86asm.Op
}

func (i Instruction) end() uint64 { return i.Addr + uint64(max(len(i.Bytes), 1)) }

// mayTakeLong recognises a call, if calls are stepped over, and a system call, which may wait for another thread.
func (i Instruction) mayTakeLong(kind StepKind) bool {
	return i.operation == x86asm.SYSCALL || i.operation == x86asm.CALL && kind == StepOver
}

// The decoder lacks this one, with which many functions begin.
var endBranch = []byte{0xf3, 0x0f, 0x1e, 0xfa}

func (e *Engine) decode(addr uint64) Instruction {
	code := make([]byte, longestInstruction)
	for len(code) > 0 && e.memory.ReadMemory(code, addr) != nil {
		code = code[:len(code)-1]
	}
	found := Instruction{Addr: addr, Text: types.Summary(types.Unavailable{Reason: "unreadable memory"}, types.Style{})}
	switch decoded, err := x86asm.Decode(code, 64); {
	case len(code) == 0:
	case slices.Equal(code[:min(len(code), len(endBranch))], endBranch):
		found.Bytes, found.Text = endBranch, "endbr64"
	case err != nil || decoded.Op == 0:
		found.Bytes, found.Text = code[:1], fmt.Sprintf(".byte %#x", code[0])
	default:
		found.Bytes, found.operation = code[:decoded.Len], decoded.Op
		found.Text = x86asm.IntelSyntax(decoded, addr, func(target uint64) (string, uint64) { return e.functionBeginningAt(target), target })
	}
	found.Symbol = e.functionBeginningAt(addr)
	return found
}
