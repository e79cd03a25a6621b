// Package x86 assembles the few x86-64 instructions that the filters of breakpoints need.
package x86

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/cpu"
)

// UseAVX chooses the encoding of floats. With AVX, the older one would stall the program's own.
var UseAVX = cpu.X86.HasAVX

// Label is a place to jump to.
type Label int

// None is no label: the code that follows.
const None Label = -1

// Assembler makes every jump long, so that the code's length does not depend on its address.
type Assembler struct {
	code []byte
	// Each label is placed at an offset, or is outside at an address.
	placed    map[Label]int
	addresses map[Label]uint64
	labels    int
	// jumps and loads are by the offset at which their displacement, and with it the instruction, ends.
	jumps map[int]Label
	loads map[int]uint64
	// reached has the labels that code which can run jumps to. isDead is set while the next code cannot run.
	reached map[Label]bool
	isDead  bool
}

// New makes an assembler with no code.
func New() *Assembler {
	return &Assembler{
		placed: map[Label]int{}, addresses: map[Label]uint64{},
		jumps: map[int]Label{}, loads: map[int]uint64{}, reached: map[Label]bool{},
	}
}

// Len is the length of the code so far.
func (a *Assembler) Len() int { return len(a.code) }

// Label makes one that is still to be placed.
func (a *Assembler) Label() Label {
	a.labels++
	return Label(a.labels)
}

// Outside makes a label for an address within 2 GiB of the code.
func (a *Assembler) Outside(addr uint64) Label {
	l := a.Label()
	a.addresses[l] = addr
	return l
}

// Place puts a label at the next instruction.
func (a *Assembler) Place(l Label) {
	a.placed[l] = len(a.code)
	a.isDead = a.isDead && !a.reached[l]
}

// IsReached reports whether code that can run jumps to a label.
func (a *Assembler) IsReached(l Label) bool { return a.reached[l] }

// IsDead reports whether nothing so far leads to the next instruction.
func (a *Assembler) IsDead() bool { return a.isDead }

// Link puts the constants after the code, and fills in the displacements.
func (a *Assembler) Link(at uint64) []byte {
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

func (a *Assembler) bytes(code ...byte) { a.code = append(a.code, code...) }

func (a *Assembler) word(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

// Flag is a condition code.
type Flag byte

// Below and Above are for unsigned integers and floats, Less and Greater for signed integers.
const (
	Overflow     Flag = 0x0
	Below        Flag = 0x2
	AboveOrEqual Flag = 0x3
	Equal        Flag = 0x4
	NotEqual     Flag = 0x5
	BelowOrEqual Flag = 0x6
	Above        Flag = 0x7
	Negative     Flag = 0x8
	Unordered    Flag = 0xa
	Less         Flag = 0xc
	AtLeast      Flag = 0xd
	AtMost       Flag = 0xe
	Greater      Flag = 0xf
)

// Opposite holds when the flag does not.
func (f Flag) Opposite() Flag { return f ^ 1 }

// Jump always jumps.
func (a *Assembler) Jump(to Label) {
	a.bytes(0xe9)
	a.target(to)
	a.isDead = true
}

// JumpIf jumps if a flag holds.
func (a *Assembler) JumpIf(f Flag, to Label) {
	a.bytes(0x0f, 0x80|byte(f))
	a.target(to)
}

func (a *Assembler) target(l Label) {
	a.word(0)
	a.jumps[len(a.code)] = l
	a.reached[l] = a.reached[l] || !a.isDead
}

// JumpFar reaches any address.
func (a *Assembler) JumpFar(addr uint64) {
	a.Integer("\xff", 4, Constant(addr))
	a.isDead = true
}

// Return is ret.
func (a *Assembler) Return() {
	a.bytes(0xc3)
	a.isDead = true
}
