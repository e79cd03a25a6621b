package x86

import "strings"

// Register is an integer register or an xmm one, by its number in an instruction.
type Register byte

// The integer registers.
const (
	RAX Register = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
)

// Operand is a register, a place in memory, or a word among the code's constants.
type Operand struct {
	register   Register
	inMemory   bool
	offset     int32
	isConstant bool
	bits       uint64
}

// Direct is a register itself.
func Direct(r Register) Operand { return Operand{register: r} }

// Constant is a word that is kept after the code.
func Constant(bits uint64) Operand { return Operand{isConstant: true, bits: bits} }

// Memory is at a distance from the address in a register.
func Memory(base Register, offset int32) Operand {
	return Operand{register: base, inMemory: true, offset: offset}
}

// Base is the register that an operand in memory counts from.
func (o Operand) Base() Register { return o.register }

// Plus moves an operand in memory.
func (o Operand) Plus(offset uint64) Operand {
	o.offset += int32(offset)
	return o
}

// operands ends an instruction, but for any immediate, which cannot follow a constant.
func (a *Assembler) operands(r Register, o Operand) {
	fields := byte(r&7<<3 | o.register&7)
	switch {
	case o.isConstant:
		a.bytes(fields|5, 0, 0, 0, 0)
		a.loads[len(a.code)] = o.bits
	case !o.inMemory:
		a.bytes(0xc0 | fields)
	default:
		a.bytes(0x80 | fields)
		if o.register&7 == RSP { // it needs an index byte
			a.bytes(0x24)
		}
		a.word(o.offset)
	}
}

// extensions are the bits of a prefix that reach the upper eight registers.
func extensions(r Register, o Operand) byte { return byte(r>>3<<2 | o.register>>3) }

// Opcode is an integer instruction, with its prefix for 64 bits. It takes a register and an operand.
type Opcode string

// Each works on 64 bits.
const (
	Load      Opcode = "\x48\x8b"
	Store     Opcode = "\x48\x89"
	AddressOf Opcode = "\x48\x8d"
	Add       Opcode = "\x48\x03"
	Subtract  Opcode = "\x48\x2b"
	Multiply  Opcode = "\x48\x0f\xaf"
	And       Opcode = "\x48\x23"
	Or        Opcode = "\x48\x0b"
	Xor       Opcode = "\x48\x33"
	Compare   Opcode = "\x48\x3b"
	TestBits  Opcode = "\x48\x85"
)

// LoadNarrow extends an integer of 1, 2, 4 or 8 bytes.
func LoadNarrow(size uint64, signed bool) Opcode {
	if signed {
		return map[uint64]Opcode{1: "\x48\x0f\xbe", 2: "\x48\x0f\xbf", 4: "\x48\x63", 8: Load}[size]
	}
	return map[uint64]Opcode{1: "\x0f\xb6", 2: "\x0f\xb7", 4: "\x8b", 8: Load}[size]
}

// LoadIf is cmov.
func LoadIf(f Flag) Opcode { return Opcode([]byte{0x48, 0x0f, 0x40 | byte(f)}) }

// Integer emits an instruction.
func (a *Assembler) Integer(op Opcode, r Register, o Operand) {
	code, isWide := strings.CutPrefix(string(op), "\x48")
	switch bits := extensions(r, o); {
	case isWide:
		a.bytes(0x48 | bits)
	case bits != 0:
		a.bytes(0x40 | bits)
	}
	a.bytes([]byte(code)...)
	a.operands(r, o)
}

// CompareWith compares 64 bits with a number.
func (a *Assembler) CompareWith(o Operand, n int32) {
	a.Integer("\x48\x81", 7, o)
	a.word(n)
}

// CompareByte compares one byte with a number.
func (a *Assembler) CompareByte(o Operand, n byte) {
	a.Integer("\x80", 7, o)
	a.bytes(n)
}

// Increase adds a number to a register, and sets the flags.
func (a *Assembler) Increase(r Register, n int32) {
	a.Integer("\x48\x81", 0, Direct(r))
	a.word(n)
}

// DecreaseShared takes 1 from a word that other threads change too, and sets the flags.
func (a *Assembler) DecreaseShared(o Operand) {
	a.bytes(0xf0) // lock
	a.Integer("\x48\xff", 1, o)
}

// Shift is a kind of shift.
type Shift byte

// A signed shift to the right copies the sign.
const (
	Left          Shift = 4
	RightUnsigned Shift = 5
	RightSigned   Shift = 7
)

// Shift shifts by a fixed count.
func (a *Assembler) Shift(kind Shift, r Register, count byte) {
	a.Integer("\x48\xc1", Register(kind), Direct(r))
	a.bytes(count)
}

// ShiftByCL shifts by the low byte of rcx.
func (a *Assembler) ShiftByCL(kind Shift, r Register) {
	a.Integer("\x48\xd3", Register(kind), Direct(r))
}

// Negate is neg.
func (a *Assembler) Negate(r Register) { a.Integer("\x48\xf7", 3, Direct(r)) }

// Divide leaves the quotient of rax, rounded towards zero, in rax, and the remainder in rdx. The size is 4 or 8.
func (a *Assembler) Divide(by Operand, size uint64, signed bool) {
	prefix := ""
	if size == 8 {
		prefix = "\x48"
	}
	if signed {
		a.bytes([]byte(prefix + "\x99")...) // extends the sign into rdx
		a.Integer(Opcode(prefix+"\xf7"), 7, by)
		return
	}
	a.Integer(Xor, RDX, Direct(RDX))
	a.Integer(Opcode(prefix+"\xf7"), 6, by)
}

// FloatOpcode is an SSE instruction.
type FloatOpcode struct {
	prefix, code byte
	wide         bool // its integer operand has 64 bits
	merges       bool // in AVX it has a second source
}

// Those that depend on the size are for doubles. Sized gives the others.
var (
	LoadDouble     = FloatOpcode{prefix: 0xf2, code: 0x10}
	StoreDouble    = FloatOpcode{prefix: 0xf2, code: 0x11}
	FromSingle     = FloatOpcode{prefix: 0xf3, code: 0x5a, merges: true}
	ToSingle       = FloatOpcode{prefix: 0xf2, code: 0x5a, merges: true}
	FromInteger    = FloatOpcode{prefix: 0xf2, code: 0x2a, wide: true, merges: true}
	ToInteger      = FloatOpcode{prefix: 0xf2, code: 0x2c, wide: true}
	FromBits       = FloatOpcode{prefix: 0x66, code: 0x6e, wide: true}
	ToBits         = FloatOpcode{prefix: 0x66, code: 0x7e, wide: true}
	CopyFloat      = FloatOpcode{prefix: 0x66, code: 0x28}
	AndFloat       = FloatOpcode{prefix: 0x66, code: 0x54, merges: true}
	XorFloat       = FloatOpcode{prefix: 0x66, code: 0x57, merges: true}
	SquareRoot     = FloatOpcode{prefix: 0xf2, code: 0x51, merges: true}
	Minimum        = FloatOpcode{prefix: 0xf2, code: 0x5d, merges: true}
	Maximum        = FloatOpcode{prefix: 0xf2, code: 0x5f, merges: true}
	CompareDoubles = FloatOpcode{prefix: 0x66, code: 0x2e}
	FloatOperators = map[string]FloatOpcode{
		"+": {prefix: 0xf2, code: 0x58, merges: true}, "*": {prefix: 0xf2, code: 0x59, merges: true},
		"-": {prefix: 0xf2, code: 0x5c, merges: true}, "/": {prefix: 0xf2, code: 0x5e, merges: true},
	}
)

// Sized gives an instruction for floats of 4 or 8 bytes, from that for doubles.
func (op FloatOpcode) Sized(size uint64) FloatOpcode {
	if size == 4 {
		op.prefix = map[byte]byte{0xf2: 0xf3, 0x66: 0}[op.prefix]
	}
	return op
}

// Float emits an instruction.
func (a *Assembler) Float(op FloatOpcode, r Register, o Operand) {
	var wide, source byte
	if op.wide {
		wide = 1
	}
	if op.merges {
		source = byte(r)
	}
	switch {
	case UseAVX:
		prefix := map[byte]byte{0x66: 1, 0xf3: 2, 0xf2: 3}[op.prefix]
		a.bytes(0xc4, ^extensions(r, o)<<5|1, wide<<7|^source&15<<3|prefix, op.code)
	case op.prefix != 0:
		a.bytes(op.prefix)
		fallthrough
	default:
		a.bytes(0x40|wide<<3|extensions(r, o), 0x0f, op.code)
	}
	a.operands(r, o)
}

// CompareFloats gives the flag for a comparison of two registers. It sees to NaN, which is unequal to
// everything, and neither above nor below it.
func (a *Assembler) CompareFloats(operator string, size uint64, left, right Register, isTrue, isFalse Label) Flag {
	if operator[0] == '<' {
		left, right = right, left
	}
	a.Float(CompareDoubles.Sized(size), left, Direct(right))
	switch operator {
	case "==":
		a.JumpIf(Unordered, isFalse)
		return Equal
	case "!=":
		a.JumpIf(Unordered, isTrue)
		return NotEqual
	case "<", ">":
		return Above
	}
	return AboveOrEqual
}

// SignedFlags gives the flag for each comparison of signed integers.
var SignedFlags = map[string]Flag{"<": Less, "<=": AtMost, "==": Equal, "!=": NotEqual, ">=": AtLeast, ">": Greater}

// UnsignedFlags does so for unsigned ones.
var UnsignedFlags = map[string]Flag{"<": Below, "<=": BelowOrEqual, "==": Equal, "!=": NotEqual, ">=": AboveOrEqual, ">": Above}
