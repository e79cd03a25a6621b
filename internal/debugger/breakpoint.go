package debugger

import "github.com/dap-numba/dap-numba/types"

// Breakpoint is the session's, and never changes. Debuggers know it by its address.
type Breakpoint struct {
	ID int
	Request
}

// Request is what the user asked for: Data, a Function, or else a Line of a Source.
type Request struct {
	Source   string // as the client names it
	Line     int
	Function string
	// Condition, if set, is an expression that must hold.
	Condition string
	// HitCondition, if set, picks among the times that it does, as in "5", ">= 5" or "% 5".
	HitCondition string
	// LogMessage, if set, is written in place of stopping, with each {expression} filled in.
	LogMessage string
	// Data, if set, makes it a data breakpoint.
	Data *Datum
	// Reads makes a data breakpoint stop at reads, as well as writes.
	Reads bool
	// Refusal, if set, is why the breakpoint must not bind.
	Refusal string
}

// IsPlain reports whether every hit is a stop.
func (r Request) IsPlain() bool {
	return r.Condition == "" && r.HitCondition == "" && r.LogMessage == ""
}

// Datum is a value that can be watched.
type Datum struct {
	Name string
	Type types.Type
	Addr uint64
}

// Status is what became of a breakpoint. Unless it is Bound or Failed, it is pending.
type Status struct {
	Bound, Failed bool
	// Where it is bound.
	File string
	Line int
	// Why it is not.
	Message string
}

// Verdict is what comes of a hit.
type Verdict int

// The verdicts.
const (
	// Pass lets the program go on.
	Pass Verdict = iota
	// Break stops it.
	Break
	// Interrupted means that the condition was cancelled before it had a value.
	Interrupted
)
