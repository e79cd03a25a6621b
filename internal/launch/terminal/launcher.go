package terminal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/launch/peer"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Launch is the launcher's work, and gives the program's status. The command named by become must
// call Become with the arguments that are added to it.
func Launch(socket string, become []string) (int, error) {
	conn, err := net.Dial("unix", socket)
	if err == nil {
		err = peer.Check(conn)
	}
	if err != nil {
		return 0, fmt.Errorf("the debug session is over: %w", err)
	}
	adapter, wanted := newLink(conn), order{}
	if adapter.Encode(wordsOf(os.Environ()...)) != nil || adapter.Decode(&wanted) != nil {
		return 1, nil // the editor says why
	}
	tracer, _ := peer.Credentials(conn) // it has just been checked
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "cue"), os.NewFile(uintptr(ends[1]), "cue")
	program := exec.Command(become[0], append(append(become[1:], strconv.Itoa(int(tracer.Pid))), wanted.Args.texts()...)...)
	program.Env, program.Dir, program.ExtraFiles = wanted.Env.texts(), string(wanted.Dir), []*os.File{theirs}
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	program.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT) // they are meant for the program
	if err := cmp.Or(program.Start(), theirs.Close()); err != nil {
		return 0, err
	}
	go func() {
		defer panics.Log()
		cue := make([]byte, 1)
		if _, err := ours.Read(cue); err == nil && adapter.Encode(program.Process.Pid) == nil && adapter.Decode(new(bool)) == nil {
			_, _ = ours.Write(cue) // if that fails, it has ended
			for next := new(syscall.Signal); adapter.Decode(next) == nil; {
				if *next == spared {
					return
				}
				_ = program.Process.Signal(*next)
			}
		}
		_ = program.Process.Kill()
	}()
	_ = program.Wait() // the status is read from ProcessState
	status, _ := program.ProcessState.Sys().(syscall.WaitStatus)
	exit := backend.ExitOf(status)
	_ = json.NewEncoder(conn).Encode(exit) // the adapter may be gone
	return exit.Code, nil
}

// Become lets the adapter trace this process, then waits for it as a shell: unlike ourselves, that
// has no debug information for Delve to read. It must be called on the main thread.
func Become(tracer int, command []string) error {
	AllowTracing(tracer)
	return syscall.Exec("/bin/sh", append([]string{"sh", "-c", `echo >&3; read _ <&3 && exec "$@" 3<&-`, "sh"}, command...), os.Environ())
}

// AllowTracing lifts Yama's rule that only an ancestor may attach, for one process or, given -1, for
// any of this user's. It lasts through an exec from the main thread.
func AllowTracing(tracer int) {
	_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(tracer), 0, 0, 0) // without Yama there is no such rule
}
