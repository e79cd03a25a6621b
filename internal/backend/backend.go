// Package backend is the process-control interface: threads, traps, signals and memory.
//
// It knows nothing of symbols or source lines. An implementation must hide its own workarounds
// and pass the suite in package conformance.
package backend

import (
	"fmt"
	"os"
	"syscall"
)

// Command describes a process to start.
type Command struct {
	Path string   // the executable, absolute
	Args []string // the whole argument vector
	Env  []string
	Dir  string

	// The caller keeps ownership of the streams.
	Stdin, Stdout, Stderr *os.File

	// SharesTerminal keeps the process in our process group, so that it can read our terminal.
	// Otherwise it leads a group of its own, and Close ends the whole group.
	SharesTerminal bool
}

// A Launcher starts a process. None of the program has run when it returns.
type Launcher func(Command) (Process, error)

// Process controls one process, whose threads all stop and run together.
//
// PID, Interrupt and Signal may be called at any time. The other methods must not overlap a call
// of Continue or Step.
type Process interface {
	PID() int

	// Continue runs every thread until there is something to report. A thread that was last
	// reported at a trap moves past it. When the process ends, the error is an *Exit.
	Continue() (Stop, error)
	// Step runs one instruction of one thread, moving past a trap there.
	Step(thread int) error
	// Interrupt makes the current Continue, or else the next, return with Stop.Interrupted.
	Interrupt()
	Signal(syscall.Signal) error

	Registers(thread int) (Registers, error)
	// ReadMemory fills the whole buffer or fails. Traps are invisible to it.
	ReadMemory(buf []byte, addr uint64) error
	WriteMemory(data []byte, addr uint64) error

	// SetTrap and ClearTrap are idempotent. Child processes never inherit a trap.
	SetTrap(addr uint64) error
	ClearTrap(addr uint64) error

	// These two need a thread that stands at a trap.
	// AddCode puts machine code in new memory, and gives its address.
	AddCode(code []byte) (uint64, error)
	// WatchFaults makes a bad access, division or instruction a Hit, until the program changes the
	// signal's handler. Continuing delivers the signal.
	WatchFaults() error

	// Close kills the process if it still lives, and waits for it.
	Close() error
}

// Stop says why Continue returned. Several reasons can hold at once.
type Stop struct {
	Hits        []Hit
	Interrupted bool
	// NewImage means that the process stands at the entry point of an executable, with its start-up
	// libraries loaded. It comes first, and again after each exec, which removes every trap.
	NewImage bool
}

// Hit is a thread standing at a trap. The instruction there has not run yet.
type Hit struct {
	Thread int
	Addr   uint64
	// Fault, if set, is why it stands there. Its registers are then those at the fault.
	Fault *Fault
}

// Fault is a signal that an instruction raised.
type Fault struct {
	Signal syscall.Signal
	// Addr is the address of a bad access, if the processor reported one.
	Addr    uint64
	HasAddr bool
}

// Exit is how a process ended.
type Exit struct {
	Code   int            // as a shell reports it: 128 + n after signal n; -1 if unknown
	Signal syscall.Signal // 0 after an ordinary exit
}

// ExitOf converts a wait status.
func ExitOf(status syscall.WaitStatus) *Exit {
	if status.Signaled() {
		return KilledBy(status.Signal())
	}
	return &Exit{Code: status.ExitStatus()}
}

// KilledBy is the end of a process by a signal.
func KilledBy(signal syscall.Signal) *Exit {
	return &Exit{Code: 128 + int(signal), Signal: signal}
}

func (e *Exit) Error() string {
	switch {
	case e.Signal != 0:
		return fmt.Sprintf("the program was ended by signal %d (%v)", int(e.Signal), e.Signal)
	case e.Code < 0:
		return "the program was ended by a signal that could not be identified"
	}
	return fmt.Sprintf("the program exited with status %d", e.Code)
}
