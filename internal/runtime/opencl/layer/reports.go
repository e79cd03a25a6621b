package layer

import (
	"github.com/dap-numba/dap-numba/internal/check"
)

// Report is a fault that a checked build has met: see helpers/source/checks.h.
type Report struct {
	Check  check.Set
	Reason Reason
	Where  Where
	Access Access
	// Object counts from 1. Offset is from its pointer, which has Before and After bytes of it on each side.
	Object              uint64
	Offset              int64
	Size, Before, After uint64

	// A race's earlier access has these. Other is also a first use, a branch or another barrier.
	Other       Where
	OtherGroup  int64
	OtherAccess Access

	// Origin is the code of the memory that was never set, and Made is where that was made if it is a buffer.
	Origin   uint64
	Made     Caller
	Operands [2]uint64
}

// Where is a work-item of a group, at a checkpoint.
type Where uint64

// Item gives the work-item's linear local id.
func (w Where) Item() int64 { return int64(w >> 32) }

// Checkpoint gives the checkpoint's number.
func (w Where) Checkpoint() int { return int(uint32(w)) }

// Caller is a line of Python, or else an address to return to. It may be neither.
type Caller struct {
	File, Function string
	Line           int
	Address        uint64
}

// Access is what is done to memory.
type Access uint8

// The accesses. One that Polls may be meant to see what others do atomically. One that Fills has no known value.
const (
	Reads Access = iota
	Polls
	Writes
	Fills
	LoadsAtomically
	StoresAtomically
	UpdatesAtomically
)

// Reason says which of a check's faults was met.
type Reason uint64

// The reasons.
const (
	Ordinary Reason = iota
	// A race is with another group, or across a barrier that lacks the memory's fence.
	OtherGroup
	NoFence
	// InnerIndex is outside a row or a member, though inside the whole.
	InnerIndex
	// An unset value is added to, decides a branch, makes an address, or reaches a buffer after some arithmetic.
	Accumulates
	Decides
	Addresses
	Escapes
	// A work-item waits at a barrier that another passes by, is headed for one that another has passed by, or has met too few there.
	Awaited
	Headed
	Absent
)

func (l *Layer) report(addr uint64) *Report {
	words := l.words(addr, 19)
	return &Report{
		Check: 1 << words[0] & check.All, Where: Where(words[1]), Reason: Reason(words[2]), Access: Access(words[3]),
		Object: words[4], Offset: int64(words[5]), Size: words[6], Before: words[7], After: words[8],
		Other: Where(words[9]), OtherGroup: int64(words[10]), OtherAccess: Access(words[11]),
		Origin: words[12], Operands: [2]uint64(words[13:]),
		Made: Caller{File: l.Text(words[15]), Function: l.Text(words[16]), Line: int(words[17]), Address: words[18]},
	}
}
