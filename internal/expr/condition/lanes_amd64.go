package condition

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
)

// lane is one of the two places that a number can be in: an integer in rax or rdx, a float in xmm14 or
// xmm15. A line's marker tells the compiler that it changes these and the flags, so nothing is saved
// and the stack is not touched.
type lane int

const (
	first lane = iota
	second
)

func (l lane) integer() x86.Register { return []x86.Register{x86.RAX, x86.RDX}[l] }
func (l lane) float() x86.Register   { return 14 + x86.Register(l) }

// bases gives the registers that a record can be addressed from.
var bases = map[int]x86.Register{backend.RBX: x86.RBX, backend.RSP: x86.RSP, backend.RBP: x86.RBP}

func canAddress(record Address) bool {
	_, ok := bases[record.Register]
	return ok
}

// pointedTo is the memory at the address in a lane.
func pointedTo(l lane) x86.Operand { return x86.Memory(l.integer(), 0) }

func (a Address) operand() x86.Operand { return x86.Memory(bases[a.Register], a.Offset) }

func (c *compiler) integer(op x86.Opcode, l lane, o x86.Operand) { c.Integer(op, l.integer(), o) }

func (c *compiler) float(op x86.FloatOpcode, l lane, o x86.Operand) { c.Float(op, l.float(), o) }
