package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/cli/headless"
	"github.com/dap-numba/dap-numba/internal/jupyter"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/panics"
	"github.com/dap-numba/dap-numba/internal/source"
)

type runFlags struct {
	headless.Options
	program  programFlags
	mappings []string
	log      string
	json     bool
}

func runCommand() *cobra.Command {
	f := runFlags{Options: headless.Options{Launch: launch.Defaults()}}
	command := &cobra.Command{
		Use:   "run [flags] PROGRAM [ARG]...",
		Short: "Run a program, and print its variables at each breakpoint",
		Long: `Run a Python script, a notebook or a native program, and print the stack and the
variables at each breakpoint. If an exception from compiled code ends the program,
print the variables where it was raised. The exit status is the program's.

Flags go before PROGRAM; whatever follows it is passed to the program.`,
		Example: `  dap-numba run -b heat.py:14 -p 'grid[0, 0]' --max-stops 3 heat.py
  dap-numba run -b heat.py:17 --save 'grid=sweep-{stop}.png' heat.py
  dap-numba run -b nbody.cl:12 ./host
  dap-numba run -b heat.ipynb:2:7 heat.ipynb
  dap-numba run --core core.1234
  mpirun -n 4 dap-numba run --ranks 0 -b halo.py:31 halo.py
  dap-numba run -b relax --module solver.main`,
		DisableFlagsInUseLine: true,
		RunE:                  func(_ *cobra.Command, args []string) error { return f.run(args, "run -b heat.py:14") },
	}
	f.add(command.Flags())
	return command
}

func (f *runFlags) add(flags *pflag.FlagSet) {
	keys := &f.Launch
	flags.SetInterspersed(false)
	flags.SortFlags = false
	flags.StringArrayVarP(&f.Breakpoints, "break", "b", nil, "stop at `FILE:LINE`, or in the function of that name (repeatable)")
	flags.StringArrayVarP(&f.Expressions, "print", "p", nil, "also print `EXPR` at each stop (repeatable)")
	flags.StringArrayVar(&f.Saves, "save", nil, "write an array at each stop, given `EXPR=FILE`: .npy, .csv or .png; {stop} in FILE numbers them (repeatable)")
	flags.BoolVar(&f.Fields, "fields", false, "have --save write records to CSV as a column for each field, under a header row")
	flags.IntVar(&f.MaxStops, "max-stops", 0, "after `N` stops, let the program run on (0: no limit)")
	flags.IntVar(&f.Depth, "depth", 1, "open variables `N` levels deep")
	flags.IntVar(&f.Items, "items", 6, "show the first `N` items of an array")
	flags.BoolVar(&f.json, "json", false, "write one JSON object a line")
	flags.BoolVar(&f.NaN, "nan", false, "stop where compiled code makes its first NaN")
	flags.StringVar(&keys.CoreFile, "core", "", "show the stack and the variables in the core dump `FILE`, in place of running a PROGRAM")
	f.program.add(flags, keys, "let only the MPI ranks in `LIST` stop, such as 0,2-3")
	flags.BoolVar(&keys.StopOnEntry, "stop-on-entry", false, "stop on the first line of compiled code that runs")
	flags.BoolVar(&keys.NoDebug, "no-debug", false, "run without debugging")
	flags.BoolVar(&keys.Interpreted, "interpreted", keys.Interpreted, "stop in interpreted Python too, through debugpy")
	flags.StringVar(&keys.DebugpyPath, "debugpy-path", "", "if Python lacks debugpy, take it from `DIR`")
	flags.BoolVar(&keys.SubProcess, "sub-process", true, "debug the Python processes that the program starts")
	flags.StringArrayVar(&f.mappings, "path-mapping", nil, "find files built under REMOTE in LOCAL, given `LOCAL=REMOTE` (repeatable)")
	flags.StringVar(&f.log, logFlag, "", logUsage)
}

// complete turns the flags that are not launch keys as they stand into ones that are.
func (f *runFlags) complete(args []string, example string) error {
	keys := &f.Launch
	switch {
	case min(f.MaxStops, f.Depth, f.Items) < 0:
		return errors.New("--max-stops, --depth and --items cannot be negative")
	case keys.CoreFile != "" && (len(args) > 0 || keys.Module != ""):
		return errors.New("--core takes no PROGRAM: the core names its own")
	case keys.CoreFile != "":
		keys.SubProcess = false
	default:
		if err := f.program.complete(keys, args, example); err != nil {
			return err
		}
	}
	if f.Rank = f.program.rank; !f.program.chosen && keys.CoreFile == "" {
		keys.NoDebug, f.Breakpoints, f.Saves = true, nil, nil
	}
	for _, mapping := range f.mappings {
		local, remote, ok := strings.Cut(mapping, "=")
		if !ok {
			return fmt.Errorf("--path-mapping needs LOCAL=REMOTE, not %q", mapping)
		}
		keys.PathMappings = append(keys.PathMappings, source.PathMapping{LocalRoot: local, RemoteRoot: remote})
	}
	return nil
}

func (f *runFlags) run(args []string, example string) error {
	if err := f.complete(args, example); err != nil {
		return err
	}
	if filepath.Ext(f.Launch.Program) == ".ipynb" {
		remove, err := jupyter.PrepareNotebook(&f.Options)
		if err != nil {
			return err
		}
		defer remove()
	}
	printer, streams := headless.NewTextPrinter(os.Stdout, os.Stderr), []*os.File{os.Stdin, os.Stdout, os.Stderr}
	if f.json { // the program's output must then be wrapped
		printer, streams = headless.NewJSONPrinter(os.Stdout), streams[:1]
	}
	c, err := f.startAdapter(streams)
	if err != nil {
		return err
	}
	var received atomic.Int32
	f.Interrupt = closeOnSignal(c, &received, !f.Launch.NoDebug)
	status, err := headless.Run(c, f.Options, printer, func() (*client.Client, error) { return f.startAdapter(nil) })
	_ = c.Wait() // it has said why, if it failed
	switch {
	case err == nil:
		return exitStatus(status)
	case received.Load() != 0:
		return exitStatus(128 + received.Load())
	}
	return err
}

// startAdapter lends some streams to the program. They go under unused numbers, since the program
// inherits every other descriptor as well, such as the one to its MPI launcher.
func (f *runFlags) startAdapter(streams []*os.File) (*client.Client, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	adapter := exec.Command(self, "--"+logFlag+"="+f.log)
	for _, stream := range streams {
		fd, err := syscall.Dup(int(stream.Fd()))
		if err != nil {
			return nil, err
		}
		defer func() { _ = syscall.Close(fd) }()
		adapter.Args = append(adapter.Args, fmt.Sprintf("--%s=%d", streamsFlag, fd))
	}
	adapter.Stderr = os.Stderr
	return client.Start(adapter, client.Headless)
}

// closeOnSignal ends the session when we are told to end, and notes the signal's number.
func closeOnSignal(c *client.Client, received *atomic.Int32, canPause bool) headless.Interrupt {
	// Ctrl-C reaches the program too, but compiled code does not notice it. Showing a kernel takes a build.
	const grace, longestPause = 2 * time.Second, 20 * time.Second
	signals, pressed, shown := make(chan os.Signal, 1), make(chan struct{}), make(chan struct{})
	interrupt := headless.Interrupt{Pressed: pressed, Shown: sync.OnceFunc(func() { close(shown) })}
	if !canPause {
		interrupt.Shown()
	}
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		defer panics.Log()
		defer c.Close()
		first, _ := (<-signals).(syscall.Signal)
		received.Store(int32(first))
		if first != syscall.SIGINT {
			return
		}
		close(pressed)
		select {
		case <-signals:
			return
		case <-shown:
		case <-time.After(longestPause):
		}
		select {
		case <-signals:
		case <-time.After(grace):
		}
	}()
	return interrupt
}
