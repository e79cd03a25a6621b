package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/adapter"
)

// streamsFlag is how `run` lends its own streams to the program: so many, from descriptor 3.
const streamsFlag = "inherited-streams"

func serveCommand() *cobra.Command {
	var streams int
	command := &cobra.Command{
		Use:   "dap-numba",
		Short: "A debugger for Numba and OpenCL code",
		Long: `dap-numba debugs Numba and OpenCL code, on unmodified programs.

With no command it serves one Debug Adapter Protocol session on standard input
and output, for an editor. To debug from a terminal, use "dap-numba run".`,
		Example: "  dap-numba run -b heat.py:14 heat.py",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("there is no command %q. To debug a program, use: dap-numba run -b FILE:LINE PROGRAM", args[0])
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error { return serve(command.Context(), streams) },
	}
	command.Flags().IntVar(&streams, streamsFlag, 0, "")
	command.Flag(streamsFlag).Hidden = true
	return command
}

func serve(ctx context.Context, streams int) error {
	if _, err := unix.IoctlGetTermios(syscall.Stdin, unix.TCGETS); err == nil {
		fmt.Fprintln(os.Stderr, `Waiting for an editor's requests on standard input. To debug from a terminal, see "dap-numba run --help".`)
	}
	var options adapter.Options
	for i, stream := range []**os.File{&options.Stdin, &options.Stdout, &options.Stderr} {
		if i < streams {
			syscall.CloseOnExec(3 + i)
			*stream = os.NewFile(uintptr(3+i), "inherited stream")
		}
	}
	// Handled, not ignored: the program would inherit an ignored signal.
	survived, fatal := []os.Signal{syscall.SIGPIPE}, []os.Signal{syscall.SIGTERM, syscall.SIGHUP}
	if streams > 0 { // Ctrl-C is then meant for the program
		survived = append(survived, syscall.SIGINT)
	} else {
		fatal = append(fatal, syscall.SIGINT)
	}
	signal.Notify(make(chan os.Signal, 1), survived...)
	ctx, stop := signal.NotifyContext(ctx, fatal...)
	defer stop()
	return adapter.Serve(ctx, os.Stdin, os.Stdout, options)
}
