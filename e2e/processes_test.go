package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// job is a process that a scenario starts beside the adapter, in a terminal of its own.
type job struct {
	*exec.Cmd
	terminal *os.File
	ended    chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

func (j *job) Write(data []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.output.Write(data)
}

func (j *job) text() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.ReplaceAll(j.output.String(), "\r", "")
}

func openTerminal() (ours, theirs *os.File, err error) {
	if ours, err = os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0); err != nil {
		return nil, nil, err
	}
	number, err := unix.IoctlGetInt(int(ours.Fd()), unix.TIOCGPTN)
	if err = errors.Join(err, unix.IoctlSetPointerInt(int(ours.Fd()), unix.TIOCSPTLCK, 0)); err == nil {
		theirs, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	}
	return ours, theirs, err
}

// startJob also sets $PID.
func (s *scenario) startJob(args []string) error {
	ours, theirs, err := openTerminal()
	if err != nil {
		return err
	}
	defer func() { _ = theirs.Close() }()
	j := &job{Cmd: exec.Command("/usr/bin/env", args...), terminal: ours, ended: make(chan struct{})}
	j.Dir, j.Env, j.Stdin, j.Stdout, j.Stderr = s.script.MkAbs("."), append(s.environment(), "IN_TERMINAL=yes"), theirs, theirs, theirs
	j.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := j.Start(); err != nil {
		return err
	}
	go func() {
		defer close(j.ended)
		_, _ = io.Copy(j, ours) // it fails once nothing has the terminal open
		_ = j.Wait()
	}()
	s.script.Defer(func() {
		select {
		case <-j.ended:
		default:
			_ = syscall.Kill(-j.Process.Pid, syscall.SIGKILL)
		}
		_ = ours.Close()
	})
	s.job = j
	s.script.Setenv("PID", strconv.Itoa(j.Process.Pid))
	return nil
}

func eventually(what string, holds func() bool) error {
	for deadline := time.Now().Add(*patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("it never happened that %s", what)
		}
	}
	return nil
}

func (j *job) hasEnded() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

// jobSays waits for a pattern. Its named groups become variables.
func (s *scenario) jobSays(args []string) error {
	pattern := regexp.MustCompile("(?m)" + args[0])
	err := eventually("the job said "+args[0], func() bool { return s.job.hasEnded() || pattern.MatchString(s.job.text()) })
	match := pattern.FindStringSubmatch(s.job.text())
	if match == nil {
		return errors.Join(err, fmt.Errorf("the job said:\n%s", s.job.text()))
	}
	for i, name := range pattern.SubexpNames() {
		if name != "" {
			s.script.Setenv(name, match[i])
		}
	}
	return nil
}

func (s *scenario) jobHears(args []string) error {
	text, err := strconv.Unquote(`"` + args[0] + `"`)
	if err == nil {
		_, err = s.job.terminal.WriteString(text)
	}
	return err
}

func (s *scenario) jobExits(args []string) error {
	if err := eventually("the job ended", s.job.hasEnded); err != nil {
		return fmt.Errorf("%w\n%s", err, s.job.text())
	}
	_, _ = fmt.Fprint(s.script.Stdout(), s.job.text())
	return same(strconv.Itoa(backend.ExitOf(s.job.ProcessState.Sys().(syscall.WaitStatus)).Code), args[0])
}

func (s *scenario) signalJob(args []string) error {
	return s.job.Process.Signal(unix.SignalNum(args[0]))
}

// killAdapter takes a signal's name.
func (s *scenario) killAdapter(args []string) error {
	e := s.editor
	s.editor = nil
	e.watchdog.Stop()
	var process struct{ SystemProcessID int }
	for _, body := range e.bodies["process"] { // which need not have been applied yet
		_ = json.Unmarshal(body, &process) // it has been checked
	}
	s.script.Setenv("DEBUGGEE", strconv.Itoa(process.SystemProcessID))
	err := syscall.Kill(e.AdapterPID(), unix.SignalNum(args[0]))
	_ = e.Wait() // it may have been killed
	return errors.Join(err, errors.Join(e.violations...))
}

// gone waits for a process to end, if one is given, and for the temporary folders to go.
func (s *scenario) gone(args []string) error {
	return eventually("all was cleared away", func() bool {
		left, _ := filepath.Glob(filepath.Join(s.script.Getenv("TMPDIR"), "dap-numba-*"))
		for _, arg := range args {
			if pid, _ := strconv.Atoi(arg); isAlive(pid) {
				return false
			}
		}
		return len(left) == 0
	})
}

func isAlive(pid int) bool {
	state := procfs.Status(pid, pid, "State")
	return state != "" && state[0] != 'Z'
}

func dial(address string) (net.Conn, error) {
	if strings.Contains(address, "/") {
		return net.Dial("unix", address)
	}
	return net.Dial("tcp", address)
}

// sendRaw writes a file to a listener, with CRLF line ends, and puts all that comes back in stdout.
func (s *scenario) sendRaw(args []string) error {
	conn, err := dial(args[0])
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if _, err := io.WriteString(conn, strings.ReplaceAll(s.script.ReadFile(args[1]), "\n", "\r\n")); err != nil {
		return err
	}
	_, _ = io.Copy(s.script.Stdout(), conn) // a reset is as good as a close
	return nil
}
