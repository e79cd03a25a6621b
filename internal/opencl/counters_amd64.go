package opencl

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// The loop counters are stack slots with no debug information. They are the first three that the
// function sets to zero, in the order x, y, z. As a check, each that matters must somewhere be
// compared with the group's size on its axis.
type loopCounters struct {
	found bool
	slots [3]stackSlot
	ready uint64 // the address by which all are set
}

// stackSlot is an offset from the stack pointer.
type stackSlot int32

func (s stackSlot) read(machine *symbols.Frame, mem types.Memory) (uint64, error) {
	sp, _ := machine.Register(backend.RSP) // known in every frame
	return types.ReadUint(mem, sp+uint64(s), 8)
}

const (
	rexW          = 0x48
	moveImmediate = 0xc7
	compareByte   = 0x83
	compareWord   = 0x81
	compareField  = 7 << 3 // selects cmp among those opcodes' operations
	stackBase     = 0x24   // the SIB byte for rsp
)

// operand encodes the slot as an instruction's memory operand.
func (s stackSlot) operand(field byte) []byte {
	switch {
	case s == 0:
		return []byte{0x04 | field, stackBase}
	case math.MinInt8 <= s && s <= math.MaxInt8:
		return []byte{0x44 | field, stackBase, byte(s)}
	}
	return binary.LittleEndian.AppendUint32([]byte{0x84 | field, stackBase}, uint32(s))
}

// zeroing is "movq $0, slot".
func (s stackSlot) zeroing() []byte {
	return append(append([]byte{rexW, moveImmediate}, s.operand(0)...), 0, 0, 0, 0)
}

// comparison is "cmpq $limit, slot".
func (s stackSlot) comparison(limit int64) []byte {
	if limit <= math.MaxInt8 {
		return append(append([]byte{rexW, compareByte}, s.operand(compareField)...), byte(limit))
	}
	return binary.LittleEndian.AppendUint32(append([]byte{rexW, compareWord}, s.operand(compareField)...), uint32(limit))
}

// zeroedAt recognises a zeroing at the start of the code.
func zeroedAt(code []byte) (stackSlot, bool) {
	const displacement = 4
	if len(code) < displacement+4 || code[0] != rexW || code[1] != moveImmediate {
		return 0, false
	}
	for _, slot := range []stackSlot{0, stackSlot(int8(code[displacement])), stackSlot(binary.LittleEndian.Uint32(code[displacement:]))} {
		if bytes.HasPrefix(code, slot.zeroing()) {
			return slot, true
		}
	}
	return 0, false
}

func findCounters(code []byte, start uint64, size triple) *loopCounters {
	counters := &loopCounters{}
	axis := 0
	for at := 0; at < len(code) && axis < len(size); at++ {
		slot, ok := zeroedAt(code[at:])
		if !ok {
			continue
		}
		if size[axis] < 1 || size[axis] > 1 && !bytes.Contains(code, slot.comparison(size[axis])) {
			return counters
		}
		counters.slots[axis], counters.ready = slot, start+uint64(at+len(slot.zeroing()))
		axis++
	}
	counters.found = axis == len(size)
	return counters
}
