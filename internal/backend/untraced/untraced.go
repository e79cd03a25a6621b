// Package untraced runs a program without debugging it, so it needs no ptrace permission.
package untraced

import (
	"errors"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Refusal is the answer to whatever needs a debugger.
var Refusal = backend.Refusal{Reason: errors.New("the program runs without debugging (noDebug)")}

type process struct {
	backend.Refusal
	cmd     *exec.Cmd
	grouped bool
	ended   chan struct{}
}

// Launch starts the program. Unlike a debugging backend, it lets it run at once.
func Launch(command backend.Command) (backend.Process, error) {
	p := &process{Refusal: Refusal, grouped: !command.SharesTerminal, ended: make(chan struct{})}
	p.cmd = &exec.Cmd{
		Path: command.Path, Args: command.Args, Env: command.Env, Dir: command.Dir,
		Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: p.grouped, Pdeathsig: syscall.SIGKILL},
	}
	started := make(chan error)
	go func() {
		defer panics.Log()
		// The death signal fires when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // the status is read from ProcessState
			close(p.ended)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *process) PID() int { return p.cmd.Process.Pid }

func (p *process) Threads() []int { return procfs.Threads(p.PID()) }

func (p *process) Continue() (backend.Stop, error) {
	<-p.ended
	status, _ := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return backend.Stop{}, backend.ExitOf(status)
}

func (p *process) Signal(signal syscall.Signal) error { return p.cmd.Process.Signal(signal) }

func (p *process) Close() error {
	if p.grouped {
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // the group may be empty already
	}
	_ = p.Signal(syscall.SIGKILL)
	<-p.ended
	return nil
}
