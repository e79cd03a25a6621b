package opencl

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// call is a function's arguments, as its first instruction sees them.
type call struct {
	arguments [6]uint64
	// When it returns, it will be to this address, with this stack pointer.
	returnAddr, returnSP uint64
}

func callAt(registers backend.Registers, mem types.Memory) (c call, err error) {
	for i, register := range []int{backend.RDI, backend.RSI, backend.RDX, backend.RCX, backend.R8, backend.R9} {
		c.arguments[i] = registers[register]
	}
	c.returnSP = registers.SP() + 8
	c.returnAddr, err = types.ReadUint(mem, registers.SP(), 8)
	return c, err
}

func resultOf(registers backend.Registers) uint64 { return registers[backend.RAX] }
