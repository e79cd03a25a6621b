package numba

import (
	"bytes"
	"encoding/binary"
	"iter"

	"golang.org/x/arch/x86/x86asm"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/expr/condition"
)

// A marker is this long NOP, whose displacement is a tag over its site's number. No instruction's
// operand is long enough to hold one by chance.
var markerStart = []byte{0x66, 0x2e, 0x0f, 0x1f, 0x84, 0x00}

const (
	markerTag    = 0x5d
	markerLength = 10
)

// patchPoint is the NOP before a line's marker, which a jump to a compiled condition can replace.
var patchPoint = []byte{0x0f, 0x1f, 0x44, 0x00, 0x00}

// findMarkers gives the number of the site at each offset, in order. The optimiser may have copied a marker.
func findMarkers(instructions []byte) iter.Seq2[uint64, int64] {
	return func(yield func(uint64, int64) bool) {
		for at := 0; ; at++ {
			skip := bytes.Index(instructions[at:], markerStart)
			at += skip
			if skip < 0 || at+markerLength > len(instructions) {
				return
			}
			displacement := binary.LittleEndian.Uint32(instructions[at+len(markerStart):])
			if displacement>>24 == markerTag && !yield(uint64(at), int64(displacement&0xffffff)) {
				return
			}
		}
	}
}

var frameRegisters = map[x86asm.Reg]int{x86asm.RSP: backend.RSP, x86asm.RBP: backend.RBP, x86asm.RBX: backend.RBX}

// recordBefore reads the code that leads up to a line's marker: a store of its site's number into the
// record, then the patch point. It gives nil for any other marker.
func recordBefore(instructions []byte, site int64) *condition.Address {
	const shortestStore, longestStore = 7, 12
	instructions, ok := bytes.CutSuffix(instructions, patchPoint)
	for length := shortestStore; ok && length <= min(longestStore, len(instructions)); length++ {
		store, err := x86asm.Decode(instructions[len(instructions)-length:], 64)
		word, _ := store.Args[0].(x86asm.Mem)
		register, isKnown := frameRegisters[word.Base]
		if err == nil && isKnown && store.Op == x86asm.MOV && store.Len == length && store.MemBytes == 8 && word.Index == 0 && store.Args[1] == x86asm.Imm(site) {
			return &condition.Address{Register: register, Offset: int32(word.Disp) - 8*siteWord}
		}
	}
	return nil
}
