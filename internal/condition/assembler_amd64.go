package condition

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// The few x86-64 instructions that a filter needs.

// lane is one of the two places that a number can be in: an integer in rax or rdx, a float in xmm14 or
// xmm15. A line's marker tells the compiler that it changes these and the flags, so nothing is saved
// and the stack is not touched.
type lane int

const (
	first lane = iota
	second
)

func (l lane) integer() byte { return []byte{0, 2}[l] }
func (l lane) float() byte   { return 14 + byte(l) }

// encodings gives the registers that a record can be addressed from.
var encodings = map[int]byte{backend.RBX: 3, backend.RSP: 4, backend.RBP: 5}

// operand is a register, a place in memory, or a word among the filter's constants.
type operand struct {
	register   byte
	inMemory   bool
	offset     int32
	isConstant bool
	bits       uint64
}

func direct(register byte) operand { return operand{register: register} }
func constant(bits uint64) operand { return operand{isConstant: true, bits: bits} }

// pointedTo is the memory at the address in a lane.
func pointedTo(l lane) operand { return operand{register: l.integer(), inMemory: true} }

func (a Address) operand() operand {
	return operand{register: encodings[a.Register], inMemory: true, offset: a.Offset}
}

func (o operand) plus(offset uint64) operand {
	o.offset += int32(offset)
	return o
}

type label int

// none is no label: the code that follows.
const none label = -1

// assembler makes every jump long, so that the code's length does not depend on its address.
type assembler struct {
	code []byte
	// Each label is placed at an offset, or is outside at an address.
	placed    map[label]int
	addresses map[label]uint64
	labels    int
	// jumps and loads are by the offset at which their displacement, and with it the instruction, ends.
	jumps map[int]label
	loads map[int]uint64
	// With AVX, the older encoding of floats would stall the program's own.
	useAVX bool
}

func newAssembler() *assembler {
	return &assembler{placed: map[label]int{}, addresses: map[label]uint64{}, jumps: map[int]label{}, loads: map[int]uint64{}, useAVX: hasAVX}
}

var hasAVX = cpu.X86.HasAVX

func (a *assembler) canAddress(record Address) bool { return encodings[record.Register] != 0 }

func (a *assembler) label() label {
	a.labels++
	return label(a.labels)
}

func (a *assembler) outside(addr uint64) label {
	l := a.label()
	a.addresses[l] = addr
	return l
}

func (a *assembler) place(l label) { a.placed[l] = len(a.code) }

func (a *assembler) isUsed(l label) bool {
	for _, target := range a.jumps {
		if target == l {
			return true
		}
	}
	return false
}

// link puts the constants after the code, and fills in the displacements.
func (a *assembler) link(at uint64) []byte {
	code := slices.Clone(a.code)
	for end := range len(a.code) + 1 {
		var target uint64
		if bits, isLoad := a.loads[end]; isLoad {
			code = append(code, make([]byte, -len(code)&7)...)
			target, code = at+uint64(len(code)), binary.LittleEndian.AppendUint64(code, bits)
		} else if l, isJump := a.jumps[end]; !isJump {
			continue
		} else if target = a.addresses[l]; target == 0 {
			target = at + uint64(a.placed[l])
		}
		binary.LittleEndian.PutUint32(code[end-4:], uint32(target-at-uint64(end)))
	}
	return code
}

func (a *assembler) bytes(code ...byte) { a.code = append(a.code, code...) }

func (a *assembler) word(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

// flag is a condition code. Its opposite differs in the lowest bit.
type flag byte

const (
	overflow     flag = 0x0
	below        flag = 0x2
	aboveOrEqual flag = 0x3
	equal        flag = 0x4
	notEqual     flag = 0x5
	above        flag = 0x7
	negative     flag = 0x8
	unordered    flag = 0xa
	less         flag = 0xc
	atLeast      flag = 0xd
	atMost       flag = 0xe
	greater      flag = 0xf
)

func (f flag) opposite() flag { return f ^ 1 }

func (a *assembler) jump(to label) {
	a.bytes(0xe9, 0, 0, 0, 0)
	a.jumps[len(a.code)] = to
}

func (a *assembler) jumpIf(f flag, to label) {
	a.bytes(0x0f, 0x80|byte(f), 0, 0, 0, 0)
	a.jumps[len(a.code)] = to
}

// operands ends an instruction, but for any immediate, which cannot follow a constant.
func (a *assembler) operands(register byte, o operand) {
	fields := register&7<<3 | o.register&7
	switch {
	case o.isConstant:
		a.bytes(register&7<<3|5, 0, 0, 0, 0)
		a.loads[len(a.code)] = o.bits
	case !o.inMemory:
		a.bytes(0xc0 | fields)
	default:
		if a.bytes(0x80 | fields); o.register&7 == 4 { // rsp needs an index byte
			a.bytes(0x24)
		}
		a.word(o.offset)
	}
}

// opcode is an integer instruction, with its prefix for 64 bits. It takes a register and an operand.
type opcode string

const (
	load      opcode = "\x48\x8b"
	store     opcode = "\x48\x89"
	addressOf opcode = "\x48\x8d"
	add       opcode = "\x48\x03"
	subtract  opcode = "\x48\x2b"
	multiply  opcode = "\x48\x0f\xaf"
	and       opcode = "\x48\x23"
	or        opcode = "\x48\x0b"
	xor       opcode = "\x48\x33"
	compare   opcode = "\x48\x3b"
	testBits  opcode = "\x48\x85"
)

// loadNarrow extends an integer of 1, 2, 4 or 8 bytes.
func loadNarrow(size uint64, signed bool) opcode {
	if signed {
		return map[uint64]opcode{1: "\x48\x0f\xbe", 2: "\x48\x0f\xbf", 4: "\x48\x63", 8: load}[size]
	}
	return map[uint64]opcode{1: "\x0f\xb6", 2: "\x0f\xb7", 4: "\x8b", 8: load}[size]
}

func (a *assembler) integer(op opcode, l lane, o operand) {
	a.bytes([]byte(op)...)
	a.operands(l.integer(), o)
}

func (a *assembler) compareWith(o operand, n int32) {
	a.bytes(0x48, 0x81)
	a.operands(7, o)
	a.word(n)
}

func (a *assembler) shiftRight(l lane, count byte) {
	a.bytes(0x48, 0xc1)
	a.operands(7, direct(l.integer()))
	a.bytes(count)
}

func (a *assembler) negate(l lane) {
	a.bytes(0x48, 0xf7)
	a.operands(3, direct(l.integer()))
}

// divide leaves the quotient of the first lane, rounded towards zero, in that lane, and the remainder in the second.
func (a *assembler) divide(by operand) {
	a.bytes(0x48, 0x99, 0x48, 0xf7)
	a.operands(7, by)
}

// floatOpcode is a scalar SSE instruction.
type floatOpcode struct {
	prefix, code byte
	wide         bool // its integer operand has 64 bits
	merges       bool // in AVX it has a second source
}

var (
	loadDouble     = floatOpcode{0xf2, 0x10, false, false}
	storeDouble    = floatOpcode{0xf2, 0x11, false, false}
	fromSingle     = floatOpcode{0xf3, 0x5a, false, true}
	toSingle       = floatOpcode{0xf2, 0x5a, false, true}
	fromInteger    = floatOpcode{0xf2, 0x2a, true, true}
	fromBits       = floatOpcode{0x66, 0x6e, true, false}
	toBits         = floatOpcode{0x66, 0x7e, true, false}
	clearFloat     = floatOpcode{0x66, 0x57, false, true}
	squareRoot     = floatOpcode{0xf2, 0x51, false, true}
	compareDoubles = floatOpcode{0x66, 0x2e, false, false}
	floatOperators = map[string]floatOpcode{"+": {0xf2, 0x58, false, true}, "*": {0xf2, 0x59, false, true}, "-": {0xf2, 0x5c, false, true}, "/": {0xf2, 0x5e, false, true}}
)

func (a *assembler) float(op floatOpcode, l lane, o operand) {
	register, wide := l.float(), byte(0)
	if op.wide {
		wide = 1
	}
	extensions := register>>3<<2 | o.register>>3
	if a.useAVX {
		source := byte(0)
		if op.merges {
			source = register
		}
		a.bytes(0xc4, ^extensions<<5|1, wide<<7|^source&15<<3|map[byte]byte{0x66: 1, 0xf3: 2, 0xf2: 3}[op.prefix], op.code)
	} else {
		a.bytes(op.prefix, 0x40|wide<<3|extensions, 0x0f, op.code)
	}
	a.operands(register, o)
}
