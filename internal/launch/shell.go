package launch

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
)

const shellPath = "/bin/sh"

// shellScript makes the shell become the program, with ShellArgs expanded.
func (p *Plan) shellScript() string { return `exec "$@" ` + p.ShellArgs }

// checkShellArgs finds a mistake such as an open quote. It runs nothing.
func (p *Plan) checkShellArgs() error {
	if p.ShellArgs == "" {
		return nil
	}
	complaint, _ := exec.Command(shellPath, "-n", "-c", p.shellScript(), "sh").CombinedOutput() // it is silent if all is well
	if len(complaint) > 0 {
		return fmt.Errorf(`"args" is a string, which the shell cannot read: %s`, strings.TrimSpace(string(complaint)))
	}
	return nil
}

// WithShellArgs gives a launcher that adds ShellArgs to its command, if there are any.
func (p *Plan) WithShellArgs(start backend.Launcher) backend.Launcher {
	if p.ShellArgs == "" || p.IsAttach() {
		return start
	}
	return func(command backend.Command) (backend.Process, error) {
		command.Args = slices.Concat([]string{"sh", "-c", p.shellScript(), "sh", command.Path}, command.Args[1:])
		command.Path = shellPath
		return start(command)
	}
}
