package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/source"
)

// NewAttachPlan describes a process that runs already, or has dumped core.
func NewAttachPlan(arguments Arguments) (*Plan, error) {
	plan := &Plan{Arguments: arguments, Paths: source.NewPaths(arguments.PathMappings), Environment: Environment{}}
	plan.NoDebug, plan.Parallel, plan.Dir = false, Threads, plan.Paths.ToDebuggee(plan.Cwd)
	if pid := int(plan.ProcessID); pid != 0 {
		// If these cannot be read, the attach will say why.
		plan.Dir, _ = os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid))
		plan.ProgramPath, _ = procfs.Executable(pid)
		plan.TempDir = procfs.Getenv(pid, dirVariable)
		if info, err := os.Stat(plan.TempDir); err == nil && info.IsDir() {
			plan.Adopted = true
			return plan, nil
		}
	} else {
		plan.Dir, _ = filepath.Abs(plan.Dir) // without one, relative paths stay so
		plan.CoreFile = plan.Absolute(plan.Paths.ToDebuggee(plan.CoreFile))
	}
	return plan, plan.makeTempDir()
}

// A process that waits for a debugger reads a FIFO with this name.
func (p *Plan) holdPath(pid int) string { return filepath.Join(p.TempDir, fmt.Sprint("hold.", pid)) }

// Hold makes the command wait, in this process, until a debugger has attached and calls Release.
func (p *Plan) Hold() error {
	p.argv = append([]string{"/bin/sh", "-c", `read _ < "$0"; exec "$@"`, p.holdPath(os.Getpid()), p.Command().Path}, p.argv[1:]...)
	return syscall.Mkfifo(p.holdPath(os.Getpid()), 0o600)
}

// IsHeld reports whether the process is waiting for us.
func (p *Plan) IsHeld() bool {
	info, err := os.Lstat(p.holdPath(int(p.ProcessID)))
	return err == nil && info.Mode().Type() == os.ModeNamedPipe
}

// Release lets a held process go on.
func (p *Plan) Release() error {
	if !p.IsHeld() {
		return nil
	}
	// The process is stopped, so it may not count as a reader. What is written lasts while the FIFO is open.
	hold, err := os.OpenFile(p.holdPath(int(p.ProcessID)), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	p.hold = hold
	_, err = hold.WriteString("\n")
	return err
}
