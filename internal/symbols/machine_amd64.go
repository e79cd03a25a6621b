package symbols

import (
	"debug/elf"

	"github.com/dap-numba/dap-numba/internal/backend"
)

const (
	pcRegister = backend.RIP
	spRegister = backend.RSP
	fpRegister = backend.RBP
)

// calleeSaved are the registers that keep their values across a call.
var calleeSaved = []int{backend.RBX, backend.RBP, backend.R12, backend.R13, backend.R14, backend.R15}

// absoluteRelocationSize is 0 for a kind that is not a plain address or offset.
func absoluteRelocationSize(kind uint32) int {
	return map[elf.R_X86_64]int{elf.R_X86_64_64: 8, elf.R_X86_64_32: 4}[elf.R_X86_64(kind)]
}

// JumpsAt reports whether an instruction is an unconditional jump.
func (m *Module) JumpsAt(addr uint64) bool {
	const short, near = 0xeb, 0xe9
	opcode := m.Instructions(Range{addr, addr + 1})
	return opcode != nil && (opcode[0] == short || opcode[0] == near)
}
