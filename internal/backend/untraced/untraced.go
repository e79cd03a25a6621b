// Package untraced runs a program without debugging it, so it needs no ptrace permission.
package untraced

import (
	"errors"
	"io"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Refusal is the answer to whatever needs a debugger.
var Refusal = backend.Refusal{Reason: errors.New("the program runs without debugging (noDebug)")}

type process struct {
	backend.Refusal
	cmd         *exec.Cmd
	grouped     bool
	ended       chan struct{}
	interrupted chan struct{}
	// spare lets the process outlive us.
	spare func()
}

// Launch starts the program. Unlike a debugging backend, it lets it run at once.
func Launch(command backend.Command) (backend.Process, error) {
	p := &process{Refusal: Refusal, grouped: !command.SharesTerminal, ended: make(chan struct{}), interrupted: make(chan struct{}, 1)}
	p.cmd = &exec.Cmd{
		Path: command.Path, Args: command.Args, Env: command.Env, Dir: command.Dir,
		Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: p.grouped},
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	spare, err := endWithUs(p.PID())
	if err != nil {
		return nil, errors.Join(err, p.cmd.Process.Kill(), p.cmd.Wait())
	}
	p.spare = spare
	go func() {
		defer panics.Log()
		_ = p.cmd.Wait() // the status is read from ProcessState
		p.spare()        // before its id can be another's
		close(p.ended)
	}()
	return p, nil
}

// endWithUs has a shell kill a process if we die. The kernel's death signal would do that too, but
// only the process itself could take that back.
func endWithUs(pid int) (spare func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read _ || kill -9 "$1"`, "dap-numba-watcher", strconv.Itoa(pid))
	watcher.Dir, watcher.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	input, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		_, _ = io.WriteString(input, "\n") // it may have been killed
		_ = watcher.Wait()
	}), nil
}

func (p *process) PID() int { return p.cmd.Process.Pid }

func (p *process) Threads() []int { return procfs.Threads(p.PID()) }

func (p *process) Continue() (backend.Stop, error) {
	select {
	case <-p.ended:
	case <-p.interrupted:
		return backend.Stop{}, nil
	}
	status, _ := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return backend.Stop{}, backend.ExitOf(status)
}

// Interrupt ends only the wait: the process runs on.
func (p *process) Interrupt() {
	select {
	case p.interrupted <- struct{}{}:
	default:
	}
}

func (p *process) Signal(signal syscall.Signal) error { return p.cmd.Process.Signal(signal) }

func (p *process) Detach() error {
	p.spare()
	return nil
}

func (p *process) Close() error {
	if p.grouped {
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // the group may be empty already
	}
	_ = p.Signal(syscall.SIGKILL)
	<-p.ended
	return nil
}
