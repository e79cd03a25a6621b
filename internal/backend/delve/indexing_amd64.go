package delve

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// On attaching, Delve indexes the DWARF of the executable and of every library, which takes seconds for
// Python, and we use none of it. It does without if it cannot open the executable. That is the one file
// that it opens with the mode 0777, so a filter on a thread of our own can refuse just that.

// withoutIndexing calls attach on a thread that ends with it.
func withoutIndexing(attach func() error) (err error) {
	finished := make(chan struct{})
	go func() {
		defer panics.Log()
		defer close(finished)
		defer panics.AsError(&err)
		runtime.LockOSThread()
		if unix.Gettid() == os.Getpid() { // the main thread never ends, so keep it busy and take another
			defer runtime.UnlockOSThread()
			err = withoutIndexing(attach)
			return
		}
		_ = refuseExecutable() // where filters are not allowed, attaching is only slower
		err = attach()
	}()
	<-finished
	return err
}

func refuseExecutable() error {
	const (
		load, equals, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
		number, mode       = 0, 16 + 3*8 // in struct seccomp_data
	)
	filter := []unix.SockFilter{
		{Code: load, K: number},
		{Code: equals, K: unix.SYS_OPENAT, Jf: 3},
		{Code: load, K: mode},
		{Code: equals, K: uint32(os.ModePerm), Jf: 1},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
		{Code: give, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
