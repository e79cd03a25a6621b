// Package backend is the process-control interface: threads, traps, signals and memory.
//
// It knows nothing of symbols or source lines. An implementation must hide its own workarounds
// and pass the suite in package conformance.
package backend

import (
	"errors"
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
// PID, Threads, Interrupt, Signal and ReadMemory may be called at any time, from any number of
// goroutines, alongside any method. The other methods must not overlap one another.
type Process interface {
	PID() int
	// Threads gives the ids in ascending order.
	Threads() []int
	Image() (Image, error)

	// Continue runs every thread until there is something to report. A thread that was last
	// reported at a trap moves past it. When the process ends, the error is an *Exit.
	Continue() (Stop, error)
	// Step runs one instruction of one thread, moving past a trap there.
	Step(thread int) error
	// Interrupt makes the current Continue, or else the next, return with Stop.Interrupted.
	Interrupt()
	Signal(syscall.Signal) error

	Registers(thread int) (Registers, error)
	// Call makes a thread call a function when it resumes, and come back to where it stands.
	Call(thread int, function uint64) error
	// ReadMemory fills the whole buffer or fails. Traps are invisible to it. While the process runs,
	// the bytes need not all be from one moment.
	ReadMemory(buf []byte, addr uint64) error
	WriteMemory(data []byte, addr uint64) error
	// Patch is a WriteMemory that Detach undoes.
	Patch(data []byte, addr uint64) error
	// AddCode puts machine code in new memory, within a short jump of an address unless that is 0.
	// The code's length must not depend on where it goes.
	AddCode(near uint64, code func(at uint64) []byte) (uint64, error)

	// SetTrap and ClearTrap are idempotent. Child processes never inherit a trap.
	SetTrap(addr uint64) error
	ClearTrap(addr uint64) error

	// SetWatches replaces the watched memory. It fails, changing nothing, past the processor's limit.
	SetWatches([]Watch) error

	// Detach takes out every trap, watch and patch, and lets the process run on.
	Detach() error
	// Close kills the process if it still lives, and waits for it.
	Close() error
}

// Allocator is a Process that can be given memory for its added code to write to.
type Allocator interface {
	// AddData maps some pages of zeros.
	AddData(size uint64) (uint64, error)
}

// Image is the executable that a process runs.
type Image struct {
	Path string
	// File opens it, even if it has since been replaced.
	File string
	// Dir opens the process's working directory.
	Dir  string
	Auxv map[uint64]uint64
	// Stale names the files that are gone, or have changed, since a core was dumped.
	Stale []string
}

// Watch is some memory, an access to which is a Hit.
type Watch struct {
	Addr, Size uint64
	Reads      bool // as well as writes
}

// ErrTooManyWatches is the processor's limit.
var ErrTooManyWatches = errors.New("the processor can watch only four aligned pieces of up to 8 bytes at a time")

// Stop says why Continue returned. Several reasons can hold at once.
type Stop struct {
	Hits        []Hit
	Interrupted bool
	// NewImage means that the process stands at the entry point of an executable, with its start-up
	// libraries loaded. It comes first, and again after each exec, which removes every trap.
	// After an attach it comes at once, wherever the process stands.
	NewImage bool
}

// Hit is a thread standing at a trap. The instruction there has not run yet.
type Hit struct {
	Thread int
	Addr   uint64
	// Fault, if set, is why it stands there. Its registers are then those at the fault.
	Fault *Fault
	// Access, if set, means that it stands at no trap, but has just accessed the Watch that begins at
	// Addr. An instruction that changes several makes a Hit for each.
	Access bool
	// Before and After are the bytes of that Watch, or are empty if they could not be read.
	Before, After string
}

// Fault is a SIGSEGV, SIGBUS, SIGFPE, SIGILL or SIGABRT that is about to be handled, or to end the
// process. A handler that passes the signal on makes another. Continuing delivers the signal.
type Fault struct {
	Signal syscall.Signal
	// Sent means that no instruction raised it.
	Sent bool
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
