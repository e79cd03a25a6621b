package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/cli/headless"
	"github.com/dap-numba/dap-numba/internal/launch"
)

func checkCommand() *cobra.Command {
	f := runFlags{Options: headless.Options{Launch: launch.Defaults()}}
	f.Launch.BoundsCheck = false // an IndexError would end the program at its first fault
	var names []string
	command := &cobra.Command{
		Use:   "check [--checks LIST] [flags] PROGRAM [ARG]...",
		Short: "Run a program to its end, and report races, overruns and other faults",
		Long: fmt.Sprintf(`Run a Python script, a notebook or a native program to its end, and report each
faulty line of its Numba functions and OpenCL kernels once. The exit status is %d
if there was any, and otherwise the program's.

%s
Flags go before PROGRAM; whatever follows it is passed to the program.`, headless.FindingsStatus, listOfChecks()),
		Example: `  dap-numba check histogram.py
  dap-numba check --checks default,overflow,nan solver.py
  dap-numba check -m pytest -- tests
  mpirun -n 4 dap-numba check halo.py`,
		DisableFlagsInUseLine: true,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := f.chooseChecks(names); err != nil {
				return err
			}
			return f.run(args, "check")
		},
	}
	command.Flags().StringSliceVar(&names, "checks", []string{"default"}, "make the checks in `LIST`, which may include default and all")
	f.add(command.Flags())
	return command
}

func listOfChecks() (text string) {
	for one := range check.All.Each() {
		mark := ' '
		if check.Default.Has(one) {
			mark = '*'
		}
		text += fmt.Sprintf("%c %-15s %s\n", mark, one.Kind().Name, one.Kind().Fault)
	}
	return "The checks find where (* marks the default):\n" + text
}

func (f *runFlags) chooseChecks(names []string) error {
	checks, err := check.Parse(names)
	if f.NaN {
		checks |= check.NaN
	}
	switch {
	case err != nil:
		return fmt.Errorf("--checks: %w", err)
	case checks == 0:
		return fmt.Errorf("--checks needs at least one of %s", check.All)
	case f.Launch.CoreFile != "":
		return errors.New("a core dump cannot be checked, as it does not run: use `dap-numba run --core`")
	case f.Launch.NoDebug:
		return errors.New("--no-debug would switch the checks off")
	}
	f.Launch.Checks = checks.Names()
	return nil
}
