package cli

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/cli/doctor"
	"github.com/dap-numba/dap-numba/internal/jupyter"
	"github.com/dap-numba/dap-numba/internal/launch"
)

func kernelCommand() *cobra.Command {
	command := &cobra.Command{Use: "kernel", Short: "Debug notebooks, in JupyterLab and VS Code", Args: cobra.NoArgs}
	command.RunE = func(*cobra.Command, []string) error { return command.Help() }
	command.AddCommand(installKernelCommand(), serveKernelCommand())
	completeFlags(command.Commands())
	return command
}

func installKernelCommand() *cobra.Command {
	var python, prefix, name string
	keys := launch.Defaults()
	options := pflag.NewFlagSet("", pflag.ContinueOnError)
	command := &cobra.Command{
		Use:   "install [--python PATH] [--prefix DIR] [flags]",
		Short: "Install a Jupyter kernel that runs your ipykernel under the debugger",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			if err := keys.CheckModes(); err != nil {
				return err
			}
			if python, err = doctor.PythonForKernel(command.Context(), python); err != nil {
				return err
			}
			argv := []string{self, "kernel", "serve", "--python", python}
			options.VisitAll(func(flag *pflag.Flag) {
				if flag.Changed {
					argv = append(argv, "--"+flag.Name+"="+flag.Value.String())
				}
			})
			dir, err := jupyter.Install(name, prefix, argv)
			if err == nil {
				fmt.Printf("Installed the kernel %s in %s, for %s.\n", name, dir, python)
			}
			return err
		},
		DisableFlagsInUseLine: true,
	}
	flags := command.Flags()
	flags.StringVar(&python, "python", "", "use the interpreter at `PATH`, which must have ipykernel")
	flags.StringVar(&prefix, "prefix", "", "install for the Jupyter of the environment `DIR`, and not for this user")
	flags.StringVar(&name, "name", "dap-numba", "give it another `NAME`, as for a second environment")
	addBuildFlags(options, &keys)
	flags.AddFlagSet(options)
	return command
}

func serveKernelCommand() *cobra.Command {
	var python, connectionFile, log string
	keys := launch.Defaults()
	command := &cobra.Command{
		Use:    "serve --python PATH -f CONNECTION_FILE",
		Short:  "Be the kernel. Jupyter runs this",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			// In a group of its own, it outlives a server's SIGKILL of ours, and ends ipykernel's.
			process := exec.Command(self, "--"+logFlag+"="+log)
			process.Stderr, process.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true}
			adapter, err := client.Start(process, jupyter.Profile)
			if err != nil {
				return err
			}
			defer func() { _ = adapter.Wait() }() // it has said why, if it failed
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			keys.Python = launch.Words{python}
			status, err := jupyter.Serve(ctx, adapter, keys, connectionFile)
			if err != nil {
				return err
			}
			return exitStatus(status)
		},
	}
	flags := command.Flags()
	flags.StringVar(&python, "python", "python3", "use the interpreter at `PATH`")
	flags.StringVarP(&connectionFile, "f", "f", "", "read the ports and the key from `FILE`") // VS Code writes --f=FILE
	flags.StringVar(&log, logFlag, "", logUsage)
	addBuildFlags(flags, &keys)
	return command
}
