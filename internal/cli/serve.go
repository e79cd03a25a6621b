package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/adapter"
)

// streamsFlag is how `run` lends its own streams to the program, by their descriptors.
const streamsFlag = "inherited-streams"

// strictFlag is how a listener on TCP starts an adapter.
const strictFlag = "strict-headers"

type serveFlags struct {
	streams     []int
	strict      bool
	listen, log string
}

func serveCommand() *cobra.Command {
	var f serveFlags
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
		RunE: func(command *cobra.Command, _ []string) error {
			if f.listen != "" {
				return listen(command.Context(), f.listen, f.log)
			}
			return f.serve(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", "", "serve your own connections to `ADDR`: a loopback HOST:PORT, a PORT, or a Unix socket's path")
	flags.StringVar(&f.log, logFlag, "", logUsage)
	flags.IntSliceVar(&f.streams, streamsFlag, nil, "")
	flags.BoolVar(&f.strict, strictFlag, false, "")
	command.Flag(streamsFlag).Hidden, command.Flag(strictFlag).Hidden = true, true
	return command
}

func (f *serveFlags) serve(ctx context.Context) error {
	runtime.UnlockOSThread() // or every message would wake the main thread
	if _, err := unix.IoctlGetTermios(syscall.Stdin, unix.TCGETS); err == nil {
		fmt.Fprintln(os.Stderr, `Waiting for an editor's requests on standard input. To debug from a terminal, see "dap-numba run --help".`)
	}
	options := adapter.Options{StrictHeaders: f.strict}
	options.Launcher, _ = os.Executable() // without it, there is no terminal
	for i, stream := range []**os.File{&options.Stdin, &options.Stdout, &options.Stderr} {
		if i < len(f.streams) {
			syscall.CloseOnExec(f.streams[i])
			*stream = os.NewFile(uintptr(f.streams[i]), "inherited stream")
		}
	}
	// Handled, not ignored: the program would inherit an ignored signal.
	survived, fatal := []os.Signal{syscall.SIGPIPE}, []os.Signal{syscall.SIGTERM, syscall.SIGHUP}
	if len(f.streams) > 0 { // Ctrl-C is then meant for the program
		survived = append(survived, syscall.SIGINT)
	} else {
		fatal = append(fatal, syscall.SIGINT)
	}
	signal.Notify(make(chan os.Signal, 1), survived...)
	ctx, stop := signal.NotifyContext(ctx, fatal...)
	defer stop()
	input, output, err := logged(f.log, os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	return adapter.Serve(ctx, input, output, options)
}
