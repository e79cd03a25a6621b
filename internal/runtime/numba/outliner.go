package numba

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

//go:embed outline.py
var outlineScript string

const outlinePatience = 5 * time.Second

// outlineOf has a second copy of the program's Python parse a text, since the program itself may be
// stopped, or not have started. It gives nil if that cannot be done.
func (r *Runtime) outlineOf(text string) outline {
	key := sha256.Sum256([]byte(text))
	parts, known := r.outlines[key]
	if known {
		return parts
	}
	ctx, cancel := context.WithTimeout(context.Background(), outlinePatience)
	defer cancel()
	python := r.pythonCommand(ctx, "-I", "-S", "-B", "-c", outlineScript)
	if python == nil {
		return nil
	}
	python.Stdin, python.WaitDelay = strings.NewReader(text), time.Second
	output, _ := python.Output() // Delve may take its exit status, so the output alone tells
	if json.Unmarshal(output, &parts) != nil {
		parts = nil
	}
	r.outlines[key] = parts
	return parts
}

// Any other executable may be the user's own program, which must not run twice.
var pythonName = regexp.MustCompile(`^python[0-9.]*[dt]?$`)

// pythonCommand gives nil if the program's Python is not known.
func (r *Runtime) pythonCommand(ctx context.Context, args ...string) *exec.Cmd {
	if r.agent == nil {
		return nil
	}
	path := r.agent.python()
	if path == "" && pythonName.MatchString(filepath.Base(r.plan.ProgramPath)) {
		path = r.plan.ProgramPath
	}
	if path == "" {
		return nil
	}
	python := exec.CommandContext(ctx, path, args...)
	python.Dir, python.Env = r.plan.Dir, r.plan.Environment.List()
	if !r.plan.IsAttach() {
		return python
	}
	pid := r.agent.pid
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH"} {
		python.Env = append(python.Env, name+"="+procfs.Getenv(pid, name))
	}
	// The path is the choice of the process's owner, so root must not run it as root.
	owner, err := ownerOf(pid)
	if err != nil {
		return nil
	}
	if int(owner.Uid) != os.Geteuid() {
		python.SysProcAttr = &syscall.SysProcAttr{Credential: &owner}
	}
	return python
}

// ownerOf gives the real ids, which come first on their lines.
func ownerOf(pid int) (owner syscall.Credential, err error) {
	if _, err = fmt.Sscan(procfs.Status(pid, pid, "Uid"), &owner.Uid); err == nil {
		_, err = fmt.Sscan(procfs.Status(pid, pid, "Gid"), &owner.Gid)
	}
	return owner, err
}
