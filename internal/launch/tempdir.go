package launch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// dirVariable tells a debugger that attaches where the program's TempDir is.
const dirVariable = "DAP_NUMBA_DIR"

func (p *Plan) makeTempDir() (err error) {
	if p.TempDir, err = os.MkdirTemp(temporaryRoot(), "dap-numba-"); err == nil {
		p.TempDir, err = filepath.Abs(p.TempDir)
	}
	if err != nil {
		return fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	p.janitor = startJanitor(p.TempDir)
	return nil
}

// MakeTempDir makes a private folder like a Plan's, which is removed even if we are killed.
func MakeTempDir() (path string, remove func(), err error) {
	var owner Plan
	err = owner.makeTempDir()
	return owner.TempDir, func() { _ = owner.Close() }, err // no one is left to tell of a failure
}

// temporaryRoot avoids a folder from which kernels cannot be loaded, as /tmp is on many clusters, or
// whose name cannot go in PYTHONPATH.
func temporaryRoot() string {
	var mount unix.Statfs_t
	root := os.TempDir()
	if unix.Statfs(root, &mount) == nil && mount.Flags&unix.ST_NOEXEC != 0 || strings.Contains(root, ":") {
		if cache, err := os.UserCacheDir(); err == nil && os.MkdirAll(cache, 0o700) == nil {
			return cache
		}
	}
	return root
}

// janitor is a process that removes a folder when its input ends, as it does even if we are killed.
type janitor struct {
	*exec.Cmd
	input io.Closer
}

func shell(script string, args ...string) *exec.Cmd {
	command := exec.Command("/bin/sh", append([]string{"-c", script, "dap-numba-janitor"}, args...)...)
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	// An MPI launcher waits for the descriptors that it passed down to close. A nil entry closes one.
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd-2 > len(command.ExtraFiles) {
			command.ExtraFiles = make([]*os.File, fd-2)
		}
	}
	return command
}

// The program may still be writing there as it dies.
const removal = `rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }`

// startJanitor gives nil if it cannot. The folder then stays only if we are killed.
func startJanitor(dir string) *janitor {
	command := shell("read _; "+removal, dir)
	input, err := command.StdinPipe()
	if err != nil || command.Start() != nil {
		return nil
	}
	return &janitor{command, input}
}

func (j *janitor) dismiss() {
	if j != nil {
		_ = j.Process.Kill()
		_ = j.Wait() // it was killed
	}
}

// Bequeath keeps TempDir until this process ends, whatever program it has become by then.
func (p *Plan) Bequeath() error { return p.BequeathTo(os.Getpid()) }

// BequeathTo keeps TempDir until a process ends. Close then leaves it.
func (p *Plan) BequeathTo(pid int) error {
	// In the background, so that the program has no child that it does not know of.
	err := runBriefly(shell(`{ while kill -0 "$2"; do sleep 1; done; `+removal+`; } &`, p.TempDir, strconv.Itoa(pid)))
	if err == nil {
		p.janitor.dismiss()
		p.janitor = nil
		p.Adopted = true
	}
	return err
}

// runBriefly is Run for a shell that only starts a job. Delve may take its exit status.
func runBriefly(command *exec.Cmd) error {
	err := command.Run()
	if errors.Is(err, syscall.ECHILD) {
		return nil
	}
	return err
}

// Close removes the temporary directory.
func (p *Plan) Close() error {
	if p.hold != nil {
		_, _ = p.hold.Close(), os.Remove(p.hold.Name()) // it has done its work
		p.hold = nil
	}
	if p.Adopted {
		return nil
	}
	err := os.RemoveAll(p.TempDir)
	if p.janitor != nil && err != nil { // a child may have been writing there as it died
		err = errors.Join(p.janitor.input.Close(), p.janitor.Wait())
	} else {
		p.janitor.dismiss()
	}
	p.janitor = nil
	return err
}
