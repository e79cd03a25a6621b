package cli

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/terminal"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl"
)

type execFlags struct {
	keys    launch.Arguments
	program programFlags
	wait    bool
}

func execCommand() *cobra.Command {
	f := execFlags{keys: launch.Arguments{JustMyCode: true, Parallel: launch.Auto, DebugBuild: launch.Auto}}
	command := &cobra.Command{
		Use:   "exec [flags] PROGRAM [ARG]...",
		Short: "Run a program with no debugger, ready for an editor to attach later",
		Long: `Run a program with its Numba functions and kernels ready for debugging, and let
any process of yours attach to it. It keeps this command's process id, runs
optimised and parallel, and gets no bounds checks.

Flags go before PROGRAM; whatever follows it is passed to the program.`,
		Example:               "  dap-numba exec simulate.py --days 30\n  mpirun -n 4 dap-numba exec --wait --ranks 0 halo.py",
		DisableFlagsInUseLine: true,
		RunE:                  func(_ *cobra.Command, args []string) error { return f.run(args) },
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.SortFlags = false
	flags.BoolVar(&f.wait, "wait", false, "hold the program until an editor attaches")
	f.program.add(flags, &f.keys, "hold only the MPI ranks in `LIST`, such as 0,2-3")
	flags.BoolVar(&f.keys.SubProcess, "sub-process", false, "make the Python processes that the program starts ready too")
	return command
}

func (f *execFlags) run(args []string) error {
	if f.program.ranks != "" && !f.wait {
		return errors.New("--ranks needs --wait: every rank can be attached to")
	}
	if err := f.program.complete(&f.keys, args, "exec"); err != nil {
		return err
	}
	if err := f.keys.Check(); err != nil {
		return err
	}
	plan, err := launch.NewPlan(f.keys)
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(os.Stderr, "dap-numba:", warning)
	}
	return errors.Join(f.become(plan), plan.Close())
}

// become returns only if it fails.
func (f *execFlags) become(plan *launch.Plan) error {
	holds := f.wait && f.program.chosen
	plan.Unattended = true
	c := &native.Runtime{}
	err := errors.Join(opencl.NewRuntime(c).Prepare(plan), numba.NewRuntime(c).Prepare(plan))
	if err == nil && holds {
		err = plan.Hold()
	}
	if err == nil {
		err = errors.Join(plan.Bequeath(), os.Chdir(plan.Dir))
	}
	if err != nil {
		return err
	}
	terminal.AllowTracing(-1)
	if holds {
		host, _ := os.Hostname() // the message is useful without it
		rank := ""
		if f.program.rank != nil {
			rank = fmt.Sprintf("[rank %d] ", *f.program.rank)
		}
		fmt.Fprintf(os.Stderr, "%sdap-numba: process %d on %s is waiting for a debugger to attach.\n", rank, os.Getpid(), host)
	}
	command := plan.Command()
	return fmt.Errorf("cannot run %s: %w", command.Path, syscall.Exec(command.Path, command.Args, command.Env))
}
