package delve

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// SIGSTOP only brings a traced thread to its tracer, and Delve resumes it at once, without a word. So
// we stand between Delve and its calls of ptrace. When it has passed on a stop signal that is not its
// own, we keep it waiting, and the threads with it, until SIGCONT comes.
type suspension struct {
	pid   int
	pause *pause
	// active outlasts a pause: the program stays suspended when it is continued.
	active bool
}

const suspensionPeriod = 5 * time.Millisecond

// isStopSignal reports whether a signal would suspend the program.
func (s *suspension) isStopSignal(held heldSignal) bool { return s.wouldStop(bitOf(held.number())) }

// passOn makes Delve's call that gives a thread a stop signal.
func (s *suspension) passOn(thread int, call func()) {
	takeContinued(thread) // that one came before this signal
	call()
	if !s.entersGroupStop(thread) {
		return
	}
	report(thread, unix.WSTOPPED) // until it is taken, it hides the report of SIGCONT
	s.active = true
	s.wait(thread)
	_ = unix.PtraceCont(thread, 0) // as Delve would have, given that report. It fails if the program was killed
}

// wouldStop reports whether a set holds a stop signal that the program neither handles nor ignores.
func (s *suspension) wouldStop(signals uint64) bool {
	signals &= bitOf(unix.SIGSTOP) | bitOf(unix.SIGTSTP) | bitOf(unix.SIGTTIN) | bitOf(unix.SIGTTOU)
	return signals != 0 && signals&^(signalSet(s.pid, "SigCgt")|signalSet(s.pid, "SigIgn")) != 0
}

func bitOf(signal syscall.Signal) uint64 { return 1 << uint(signal-1) }

// signalSet reads one of those in the main thread's status.
func signalSet(pid int, name string) uint64 { return threadSignalSet(pid, pid, name) }

func threadSignalSet(pid, thread int, name string) uint64 {
	bits, _ := strconv.ParseUint(procfs.Status(pid, thread, name), 16, 64) // the process may be gone
	return bits
}

// entersGroupStop is false if the call was about another thread, or if SIGCONT has overtaken the signal.
func (s *suspension) entersGroupStop(thread int) bool {
	const longest, period = time.Second, 100 * time.Microsecond
	for start := time.Now(); time.Since(start) < longest; time.Sleep(period) {
		asleep := s.isInState(thread, "S")
		if _, err := signalOf(thread); asleep || !errors.Is(err, unix.ESRCH) {
			return errors.Is(err, unix.EINVAL)
		}
	}
	return false
}

func (s *suspension) isInState(thread int, letter string) bool {
	return strings.HasPrefix(procfs.Status(s.pid, thread, "State"), letter)
}

// report gives the kind of a thread's change of state, or 0. A tracer gets stops whatever it asks for.
func report(thread, options int) int32 {
	var info unix.Siginfo
	_ = unix.Waitid(unix.P_PID, thread, &info, options|unix.WNOHANG|unix.WALL, nil) // a failure leaves 0
	return info.Code
}

// takeContinued reports, once, that SIGCONT has ended a suspension.
func takeContinued(thread int) bool {
	const continued = 6 // CLD_CONTINUED
	return report(thread, unix.WCONTINUED|unix.WNOWAIT) == continued && report(thread, unix.WCONTINUED) == continued
}

// wait returns when the program is continued or killed, or a pause is wanted. It needs a thread that stands still.
func (s *suspension) wait(thread int) {
	for s.active {
		s.active = s.isInState(thread, "t") && !takeContinued(thread)
		if !s.active || s.pause.isWanted() {
			return
		}
		time.Sleep(suspensionPeriod)
	}
}

// holdBack is wait for a program that is about to be resumed, and reports whether it is still suspended.
// A stop signal that came while it stood still is left pending, until SIGCONT discards it.
func (s *suspension) holdBack() bool {
	for s.isStopPending() && s.isInState(s.pid, "t") {
		if s.pause.isWanted() {
			return true
		}
		time.Sleep(suspensionPeriod)
	}
	s.wait(s.pid)
	return s.active
}

// isStopPending leaves out a signal that every thread blocks.
func (s *suspension) isStopPending() bool {
	pending := signalSet(s.pid, "ShdPnd")
	return s.wouldStop(pending) && slices.ContainsFunc(procfs.Threads(s.pid), func(thread int) bool {
		return s.wouldStop(pending &^ threadSignalSet(s.pid, thread, "SigBlk"))
	})
}
