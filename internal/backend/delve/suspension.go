package delve

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// SIGSTOP only brings a traced thread to its tracer, and Delve resumes it at once, without a word. So
// we stand between Delve and its calls of ptrace. When it has passed on a stop signal that is not its
// own, we keep it waiting, and the threads with it, until SIGCONT comes.
type suspension struct {
	pid    int
	target *proc.Target
	pause  *pause
	// plainResumes counts the coming calls that are known to pass on no such signal. Each of the
	// others costs a look at every thread.
	plainResumes int
	// active outlasts a pause: the program stays suspended when it is continued.
	active bool
}

const suspensionPeriod = 5 * time.Millisecond

// expectResume comes before Delve resumes every thread.
func (s *suspension) expectResume() { s.plainResumes = len(s.target.ThreadList()) }

func (s *suspension) around(call func()) {
	thread := 0
	switch {
	case !resumesThread(call):
		s.plainResumes = 2 // while threads run, Delve is meeting a new one, and resumes it and its parent next
	case s.plainResumes > 0:
		s.plainResumes--
	default:
		thread = s.threadAboutToStop()
	}
	if thread == 0 {
		call()
		return
	}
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

// signalInfo is the start of the kernel's siginfo_t.
type signalInfo struct {
	Signal, Errno, Code, _, Sender int32
	_                              [108]byte
}

// comesOfTracing recognises Delve's own SIGSTOP, and the one with no sender that a traced thread begins with.
func (i *signalInfo) comesOfTracing() bool {
	const sentToThread = -6 // SI_TKILL
	isDelves := i.Code == sentToThread && int(i.Sender) == os.Getpid()
	return syscall.Signal(i.Signal) == unix.SIGSTOP && (isDelves || i.Sender == 0)
}

// heldSignal fails with ESRCH if a thread runs, and with EINVAL if it has obeyed a stop signal.
func heldSignal(thread int) (info signalInfo, err error) {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(thread), 0, uintptr(unsafe.Pointer(&info)), 0, 0)
	if errno != 0 {
		return info, errno
	}
	return info, nil
}

// threadAboutToStop gives 0 if there is none.
func (s *suspension) threadAboutToStop() int {
	for _, thread := range s.target.ThreadList() {
		info, err := heldSignal(thread.ThreadID())
		if err == nil && !info.comesOfTracing() && s.wouldStop(bitOf(syscall.Signal(info.Signal))) {
			return thread.ThreadID()
		}
	}
	return 0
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
		if _, err := heldSignal(thread); asleep || !errors.Is(err, unix.ESRCH) {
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
