package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/launch/terminal"
)

// terminalCommand is what the adapter has an editor run in its terminal.
func terminalCommand() *cobra.Command {
	var tracer int
	command := &cobra.Command{Use: "terminal SOCKET", Hidden: true, Args: cobra.MinimumNArgs(1), RunE: func(_ *cobra.Command, args []string) error {
		if tracer != 0 {
			return terminal.Become(tracer, args)
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		status, err := terminal.Launch(args[0], []string{self, "terminal", "--tracer"})
		if err != nil {
			return err
		}
		return exitStatus(status)
	}}
	command.Flags().SetInterspersed(false)
	command.Flags().IntVar(&tracer, "tracer", 0, "")
	return command
}
