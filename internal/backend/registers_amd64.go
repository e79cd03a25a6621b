package backend

// Registers holds the general registers, indexed by their DWARF numbers.
type Registers [RegisterCount]uint64

// The DWARF register numbers of the System V x86-64 ABI.
const (
	RAX = iota
	RDX
	RCX
	RBX
	RSI
	RDI
	RBP
	RSP
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	RIP
	RegisterCount
)

// PC is the address of the next instruction.
func (r *Registers) PC() uint64 { return r[RIP] }

// SP is the stack pointer.
func (r *Registers) SP() uint64 { return r[RSP] }

// Arguments are a function's first integers and pointers, as it is entered.
func (r *Registers) Arguments() [6]uint64 {
	return [6]uint64{r[RDI], r[RSI], r[RDX], r[RCX], r[R8], r[R9]}
}
