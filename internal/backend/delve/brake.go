package delve

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// Delve looks once for the first stop of a process that it has started and, being usually too early,
// sleeps for 200 ms. Just before, it closes the output file that it was given. A brake is a file whose
// Close waits for that stop, since Close waits for any operation in progress on a non-blocking file.
func newBrake() (brake *os.File, released func(), err error) {
	const longest, period = 100 * time.Millisecond, 100 * time.Microsecond
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return nil, nil, err
	}
	brake = os.NewFile(uintptr(fd), "brake")
	raw, _ := brake.SyscallConn() // fails only for a nil file
	applied, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer panics.Log()
		defer close(finished)
		_ = raw.Control(func(uintptr) { // the file is open until applied is closed
			close(applied)
			for start := time.Now(); !hasStoppedChild() && time.Since(start) < longest; {
				time.Sleep(period)
			}
		})
	}()
	<-applied
	return brake, func() {
		<-finished
		_ = brake.Close() // Delve has, unless it failed first
	}, nil
}

func hasStoppedChild() bool {
	var info unix.Siginfo
	return unix.Waitid(unix.P_ALL, 0, &info, unix.WSTOPPED|unix.WNOHANG|unix.WNOWAIT, nil) == nil && info.Signo != 0
}
