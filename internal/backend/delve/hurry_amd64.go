package delve

import (
	"os"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// Delve wastes time in two ways as it attaches, and each forked child would wait for both. Filters on the
// system calls of a thread of our own prevent them. Where filters are not allowed, attaching is only slower.

// hurried calls attach on a thread that ends with it.
func hurried(pid int, attach func() error) (err error) {
	finished := make(chan struct{})
	go func() {
		defer panics.Log()
		defer close(finished)
		defer panics.AsError(&err)
		runtime.LockOSThread()
		if unix.Gettid() == os.Getpid() { // the main thread never ends, so keep it busy and take another
			defer runtime.UnlockOSThread()
			err = hurried(pid, attach)
			return
		}
		refuseExecutable()
		delayFirstLook(pid, finished)
		err = attach()
	}()
	<-finished
	return err
}

// refuseExecutable keeps Delve from indexing DWARF, which takes seconds for Python, and which we do not use. It does
// without if it cannot open the executable, and that is the one file that it opens with the mode 0777.
func refuseExecutable() {
	_, _ = filter(unix.SYS_OPENAT, 3, uint32(os.ModePerm), unix.SECCOMP_RET_ERRNO|uint32(unix.EACCES), 0)
}

// delayFirstLook holds Delve's look for the process's first stop until that has come. If it is too early, it sleeps for 200 ms.
func delayFirstLook(pid int, finished <-chan struct{}) {
	// The second flag is only to fail on a kernel so old that it cannot let a held call go on.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	listener, err := filter(unix.SYS_WAIT4, 2, unix.WNOHANG|unix.WALL, unix.SECCOMP_RET_USER_NOTIF, flags)
	if err != nil {
		return
	}
	go func() {
		defer panics.Log()
		defer func() { _ = unix.Close(listener) }()
		for {
			select {
			case <-finished:
				return
			default:
				releaseWhenStopped(listener, pid)
			}
		}
	}()
}

// releaseWhenStopped serves one held call, if any comes soon.
func releaseWhenStopped(listener, pid int) {
	const patience, longest, period = 5, time.Second, 100 * time.Microsecond // the first in ms
	waiting := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
	if _, err := unix.Poll(waiting, patience); err != nil || waiting[0].Revents&unix.POLLIN == 0 {
		return
	}
	var notice [10]uint64 // struct seccomp_notif, which begins with its id
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&notice))); errno != 0 {
		return
	}
	for start := time.Now(); report(pid, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT) == 0 && time.Since(start) < longest; {
		time.Sleep(period)
	}
	answer := struct {
		ID, Value    uint64
		Error, Flags uint32
	}{ID: notice[0], Flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	// It fails if a signal has interrupted the call, which then comes again.
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
}

// filter gives this thread's calls of some number an action, if one of their arguments has some value.
func filter(call, argument, value, action uint32, flags uintptr) (listener int, err error) {
	const (
		load, equals, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
		number, arguments  = 0, 16 // in struct seccomp_data
	)
	steps := []unix.SockFilter{
		{Code: load, K: number},
		{Code: equals, K: call, Jf: 3},
		{Code: load, K: arguments + 8*argument},
		{Code: equals, K: value, Jf: 1},
		{Code: give, K: action},
		{Code: give, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	program := unix.SockFprog{Len: uint16(len(steps)), Filter: &steps[0]}
	result, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}
