package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/client"
	"github.com/dap-numba/dap-numba/internal/headless"
	"github.com/dap-numba/dap-numba/internal/launch"
)

type runFlags struct {
	headless.Options
	python              string
	variables, mappings []string
	json                bool
}

func runCommand() *cobra.Command {
	f := runFlags{Options: headless.Options{Launch: launch.Defaults()}}
	command := &cobra.Command{
		Use:   "run [flags] PROGRAM [ARG]...",
		Short: "Run a program, and print its variables at each breakpoint",
		Long: `Run a Python script or a native program, and print the stack and the variables
at each breakpoint. If an exception from compiled code ends the program, print
the variables where it was raised. The exit status is the program's.

Flags go before PROGRAM; whatever follows it is passed to the program.`,
		Example: `  dap-numba run -b heat.py:14 -p 'grid[0, 0]' --max-stops 3 heat.py
  dap-numba run -b heat.py:17 --save 'grid=sweep-{stop}.png' heat.py
  dap-numba run -b nbody.cl:12 ./host
  dap-numba run -b relax --module solver.main`,
		DisableFlagsInUseLine: true,
		RunE:                  func(_ *cobra.Command, args []string) error { return f.run(args) },
	}
	flags, keys := command.Flags(), &f.Launch
	flags.SetInterspersed(false)
	flags.SortFlags = false
	flags.StringArrayVarP(&f.Breakpoints, "break", "b", nil, "stop at `FILE:LINE`, or in the function of that name (repeatable)")
	flags.StringArrayVarP(&f.Expressions, "print", "p", nil, "also print `EXPR` at each stop (repeatable)")
	flags.StringArrayVar(&f.Saves, "save", nil, "write an array at each stop, given `EXPR=FILE`: .npy, .csv or .png; {stop} in FILE numbers them (repeatable)")
	flags.IntVar(&f.MaxStops, "max-stops", 0, "after `N` stops, let the program run on (0: no limit)")
	flags.IntVar(&f.Depth, "depth", 1, "open variables `N` levels deep")
	flags.IntVar(&f.Items, "items", 6, "show the first `N` items of an array")
	flags.BoolVar(&f.json, "json", false, "write one JSON object a line")
	flags.StringVar(&f.python, "python", "", "use the interpreter at `PATH`")
	flags.StringVarP(&keys.Module, "module", "m", "", "run the module `NAME`, in place of PROGRAM")
	flags.StringVar(&keys.Cwd, "cwd", "", "run the program in `DIR`")
	flags.StringArrayVar(&f.variables, "env", nil, "set the environment variable `NAME=VALUE` (repeatable)")
	flags.StringVar(&keys.EnvFile, "env-file", "", "read environment variables from `FILE`")
	flags.BoolVar(&keys.StopOnEntry, "stop-on-entry", false, "stop on the first line of compiled code that runs")
	flags.BoolVar(&keys.NoDebug, "no-debug", false, "run without debugging")
	flags.BoolVar(&keys.JustMyCode, "just-my-code", keys.JustMyCode, "leave installed packages alone")
	flags.BoolVar(&keys.BoundsCheck, "bounds-check", keys.BoundsCheck, "raise IndexError for an index out of range")
	flags.StringVar(&keys.Parallel, "parallel", keys.Parallel, "run prange and work-groups in `MODE`: serial or threads")
	flags.StringArrayVar(&f.mappings, "path-mapping", nil, "find files built under REMOTE in LOCAL, given `LOCAL=REMOTE` (repeatable)")
	return command
}

// complete turns the flags that are not launch keys as they stand into ones that are.
func (f *runFlags) complete(args []string) error {
	keys := &f.Launch
	switch {
	case min(f.MaxStops, f.Depth, f.Items) < 0:
		return errors.New("--max-stops, --depth and --items cannot be negative")
	case keys.Module != "":
		keys.Args = args
	case len(args) == 0:
		return errors.New("name the program to run, as in: dap-numba run -b heat.py:14 heat.py")
	default:
		keys.Program, keys.Args = args[0], args[1:]
	}
	if f.python != "" {
		keys.Python = launch.Words{f.python}
	}
	keys.Cwd, keys.Env = cmp.Or(keys.Cwd, "."), map[string]*string{}
	for _, variable := range f.variables {
		name, value, ok := strings.Cut(variable, "=")
		if !ok || name == "" {
			return fmt.Errorf("--env needs NAME=VALUE, not %q", variable)
		}
		keys.Env[name] = &value
	}
	for _, mapping := range f.mappings {
		local, remote, ok := strings.Cut(mapping, "=")
		if !ok {
			return fmt.Errorf("--path-mapping needs LOCAL=REMOTE, not %q", mapping)
		}
		keys.PathMappings = append(keys.PathMappings, launch.PathMapping{LocalRoot: local, RemoteRoot: remote})
	}
	return nil
}

func (f *runFlags) run(args []string) error {
	if err := f.complete(args); err != nil {
		return err
	}
	printer, streams := headless.NewTextPrinter(os.Stdout, os.Stderr), []*os.File{os.Stdin, os.Stdout, os.Stderr}
	if f.json { // the program's output must then be wrapped
		printer, streams = headless.NewJSONPrinter(os.Stdout), streams[:1]
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	adapter := exec.Command(self, fmt.Sprintf("--%s=%d", streamsFlag, len(streams)))
	adapter.ExtraFiles, adapter.Stderr = streams, os.Stderr
	c, err := client.Start(adapter, client.Headless)
	if err != nil {
		return err
	}
	received := closeOnSignal(c)
	status, err := headless.Run(c, f.Options, printer)
	_ = c.Wait() // it has said why, if it failed
	switch {
	case err == nil:
		return exitStatus(status)
	case received.Load() != 0:
		return exitStatus(128 + received.Load())
	}
	return err
}

// closeOnSignal ends the session when we are told to end, and gives the signal's number.
func closeOnSignal(c *client.Client) *atomic.Int32 {
	// Ctrl-C reaches the program too, but compiled code does not notice it.
	const grace = 2 * time.Second
	var received atomic.Int32
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		first, _ := (<-signals).(syscall.Signal)
		received.Store(int32(first))
		if first == syscall.SIGINT {
			select {
			case <-signals:
			case <-time.After(grace):
			}
		}
		c.Close()
	}()
	return &received
}
