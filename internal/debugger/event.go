package debugger

import (
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/types"
)

// Reason is why the program stopped, in the protocol's words.
type Reason string

// The reasons.
const (
	ReasonBreakpoint Reason = "breakpoint"
	ReasonFunction   Reason = "function breakpoint"
	ReasonData       Reason = "data breakpoint"
	ReasonStep       Reason = "step"
	ReasonPause      Reason = "pause"
	ReasonException  Reason = "exception"
	ReasonEntry      Reason = "entry"
)

// Event says where and why the program has stopped.
type Event struct {
	Thread      int
	Reason      Reason
	Breakpoints []*Breakpoint // those that were hit
	Exception   *Exception
	// Description, if set, says more than the reason.
	Description string
	// Mistake, if set, is why a condition could not be evaluated, which made this a stop. The session fills it in.
	Mistake string
	// Returned is the result of the call that a step has left, if it is known.
	Returned *types.Field
	// Machine is nil unless the whole process stands still.
	Machine Machine
}

// ExceptionFilters says which exceptions stop the program.
type ExceptionFilters struct {
	// Uncaught stops one that is going to leave compiled code. Raised stops every one.
	Uncaught, Raised bool
	// Checks stop at each faulty line, once.
	Checks check.Set
}

// Exception is an exception at the place where it is leaving a call, or is being caught.
type Exception struct {
	Class, Message string
	Uncaught       bool
	Leaving        bool
	// Text, if set, is a long account, of which the Message is the gist.
	Text string
	// ID is the same all the way up the stack.
	ID uint64
	// Finding is set if this is no exception of the program's, but a fault that a check has found.
	Finding *check.Finding
}

// Found presents a finding as an exception.
func Found(finding check.Finding) Exception {
	return Exception{Class: finding.Check.Kind().Class, Message: finding.Message, Finding: &finding}
}

// Machine is a stopped process, below the level of its source.
type Machine interface {
	Memory() types.Memory
	// Disassemble gives count instructions, from so many after (or before) the one at an address.
	Disassemble(addr uint64, offset, count int) []Instruction
	// Locate checks that a value lies in the process, and outlasts the call that it is seen from.
	Locate(name string, value types.Value) (*Datum, error)
}

// Instruction is one machine instruction.
type Instruction struct {
	Addr uint64
	// Bytes is empty where memory cannot be read.
	Bytes []byte
	Text  string
	// Symbol is the function that begins here, if one does.
	Symbol string
	// File is empty unless the instruction is known to belong to a Line.
	File string
	Line int
}
