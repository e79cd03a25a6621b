package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/cli/doctor"
)

func doctorCommand() *cobra.Command {
	var python string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check ptrace, Python, Numba, Jupyter and OpenCL, and say how to mend each",
		Long: `Check that programs can be debugged here, by stopping in a small compiled
function and in a small kernel. The exit status is 1 if a check fails, or if
there is neither Numba nor OpenCL.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			if !doctor.Examine(ctx, self, python, os.Stdout) {
				return exitStatus(1)
			}
			return nil
		},
	}
	command.Flags().StringVar(&python, "python", "", "check the interpreter at `PATH`")
	return command
}
