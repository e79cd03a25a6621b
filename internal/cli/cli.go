// Package cli is the command line.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

// failureStatus is for our own failures. Otherwise `run` exits as the program did.
const failureStatus = 2

// exitStatus ends a command without a message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A process keeps its permission to be traced only if its main thread makes the exec.
func init() { runtime.LockOSThread() }

// Main runs a command line, and gives its exit status.
func Main(args []string) int {
	root := serveCommand()
	root.AddCommand(runCommand(), checkCommand(), execCommand(), kernelCommand(), terminalCommand(), doctorCommand(), h5eaCommand())
	completeFlags(root.Commands())
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetVersionTemplate("dap-numba {{.Version}}\n")
	root.SetArgs(args)
	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "dap-numba:", err)
	return failureStatus
}

// version is the module's, which the go command works out from the repository's tags and commits.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || !strings.HasPrefix(info.Main.Version, "v") {
		return "0.0.0-dev"
	}
	return info.Main.Version[1:]
}
