package delve

import (
	"os"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A stop disturbs signals in two ways. A step takes all that are pending, and Delve passes on only the last, without
// its sender. And one that was sent to the process goes to the first thread to resume, where Linux would choose the
// main one. Python's handlers then wait until that thread's sleep or join has ended.
//
// So such a signal is taken and sent again, and gets its details back when it arrives.
type redelivery struct {
	pid int
	// taken are to be sent when the threads next run.
	taken []heldSignal
	// sent have not arrived yet.
	sent []heldSignal
}

// heldSignal is one that has brought a thread to its tracer.
type heldSignal struct {
	thread int
	signalInfo
}

// signalInfo is the kernel's siginfo_t.
type signalInfo struct {
	Signal, Errno, Code, Padding, Sender int32
	Rest                                 [108]byte
}

// The values of Code.
const sentByKill, sentByKernel, sentToThread = 0, 0x80, -6

var (
	// Delve deals with these in a step.
	stepSignals = []syscall.Signal{unix.SIGTRAP, unix.SIGSTOP, unix.SIGILL, unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV, unix.SIGSTKFLT}
	// Neither kill nor the kernel aims these at a thread.
	processSignals = []syscall.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM, unix.SIGTERM, unix.SIGWINCH}
)

func (i *signalInfo) number() syscall.Signal { return syscall.Signal(i.Signal) }

func (i *signalInfo) isOurs() bool { return i.Code == sentToThread && int(i.Sender) == os.Getpid() }

// comesOfTracing recognises a trap, Delve's own SIGSTOP, and the one with no sender that a traced thread begins with.
func (i *signalInfo) comesOfTracing() bool {
	return i.number() == unix.SIGTRAP || i.number() == unix.SIGSTOP && (i.isOurs() || i.Sender == 0)
}

// signalOf fails with ESRCH if a thread runs, and with EINVAL if it has obeyed a stop signal.
func signalOf(thread int) (heldSignal, error) {
	held := heldSignal{thread: thread}
	return held, held.ptrace(unix.PTRACE_GETSIGINFO)
}

func (h *heldSignal) ptrace(request uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, request, uintptr(h.thread), 0, uintptr(unsafe.Pointer(&h.signalInfo)), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// finishStep follows a thread that has begun a step, until it has stopped for something that Delve is to hear of.
func (r *redelivery) finishStep(thread int) {
	for {
		var info unix.Siginfo
		if unix.Waitid(unix.P_PID, thread, &info, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT|unix.WALL, nil) != nil {
			return
		}
		held, err := signalOf(thread)
		if err != nil || slices.Contains(stepSignals, held.number()) {
			return
		}
		r.taken = append(r.taken, r.original(held))
		if unix.PtraceSingleStep(thread) != nil {
			return
		}
	}
}

// original gives a signal as it first came.
func (r *redelivery) original(held heldSignal) heldSignal {
	i := slices.IndexFunc(r.sent, held.isLike)
	if i < 0 || !held.isOurs() {
		return held
	}
	held = r.sent[i]
	r.sent = slices.Delete(r.sent, i, i+1)
	return held
}

func (h heldSignal) isLike(other heldSignal) bool {
	return h.thread == other.thread && h.Signal == other.Signal
}

// sendTaken comes before the threads run.
func (r *redelivery) sendTaken() {
	for _, held := range r.taken {
		if r.belongsToMain(held) || !r.send(held) { // a thread that has called exec is now the main one
			held.thread = r.pid
			r.send(held)
		}
	}
	r.taken = nil
}

func (r *redelivery) send(held heldSignal) bool {
	const firstRealTime = 32
	if unix.Tgkill(r.pid, held.thread, held.number()) != nil {
		return false
	}
	if held.Signal < firstRealTime { // the kernel merges these
		r.sent = slices.DeleteFunc(r.sent, held.isLike)
	}
	r.sent = append(r.sent, held)
	return true
}

func (r *redelivery) belongsToMain(held heldSignal) bool {
	isForProcess := slices.Contains(processSignals, held.number()) && (held.Code == sentByKill || held.Code == sentByKernel)
	return isForProcess && held.thread != r.pid && signalSet(r.pid, "SigBlk")&bitOf(held.number()) == 0
}

// divert comes as Delve is about to pass on a signal. If it reports true, it has resumed the thread without it.
func (r *redelivery) divert(held heldSignal) bool {
	if original := r.original(held); original != held {
		_ = original.ptrace(unix.PTRACE_SETSIGINFO) // it fails if the program was killed
		return false
	}
	thread := held.thread
	if !r.belongsToMain(held) {
		return false
	}
	held.thread = r.pid
	return r.send(held) && unix.PtraceCont(thread, 0) == nil
}
