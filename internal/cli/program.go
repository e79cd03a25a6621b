package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dap-numba/dap-numba/internal/launch"
)

// programFlags say how to start a program, for both run and exec.
type programFlags struct {
	python, ranks string
	variables     []string

	rank   *int // in an MPI job
	chosen bool // by --ranks, or for lack of it
}

func (f *programFlags) add(flags *pflag.FlagSet, keys *launch.Arguments, ranksUsage string) {
	flags.StringVar(&f.python, "python", "", "use the interpreter at `PATH`")
	flags.StringVarP(&keys.Module, "module", "m", "", "run the module `NAME`, in place of PROGRAM")
	flags.StringVar(&keys.Cwd, "cwd", "", "run the program in `DIR`")
	flags.StringArrayVar(&f.variables, "env", nil, "set the environment variable `NAME=VALUE` (repeatable)")
	flags.StringVar(&keys.EnvFile, "env-file", "", "read environment variables from `FILE`")
	addBuildFlags(flags, keys)
	flags.StringVar(&f.ranks, "ranks", "", ranksUsage)
}

// addBuildFlags are those that say how code is built and run, which a notebook's kernel takes too.
func addBuildFlags(flags *pflag.FlagSet, keys *launch.Arguments) {
	flags.BoolVar(&keys.JustMyCode, "just-my-code", keys.JustMyCode, "leave installed packages alone")
	flags.BoolVar(&keys.BoundsCheck, "bounds-check", keys.BoundsCheck, "raise IndexError for an index out of range")
	flags.StringVar(&keys.Parallel, "parallel", keys.Parallel, "run prange and work-groups in `MODE`: auto, serial or threads")
	flags.StringVar(&keys.DebugBuild, "debug-build", keys.DebugBuild, "`WHEN` to run code in its debug build: auto (once it is looked at) or always")
}

// complete turns the flags that are not launch keys as they stand into ones that are.
func (f *programFlags) complete(keys *launch.Arguments, args []string, example string) error {
	switch {
	case keys.Module != "":
		keys.Args = args
	case len(args) == 0:
		return fmt.Errorf("name the program to run, as in: dap-numba %s heat.py", example)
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
	return f.chooseRank()
}

// rankVariables are what the launchers set. A batch script has Slurm's too, so that comes last.
var rankVariables = []string{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "MV2_COMM_WORLD_RANK", "PALS_RANKID", "SLURM_PROCID"}

func (f *programFlags) chooseRank() error {
	for _, name := range rankVariables {
		if rank, err := strconv.Atoi(os.Getenv(name)); err == nil && f.rank == nil {
			f.rank = &rank
		}
	}
	if f.chosen = f.ranks == ""; f.chosen {
		return nil
	}
	for part := range strings.SplitSeq(f.ranks, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, badFirst := strconv.Atoi(strings.TrimSpace(from))
		last, badLast := strconv.Atoi(strings.TrimSpace(to))
		if badFirst != nil || badLast != nil || last < first {
			return fmt.Errorf("--ranks needs numbers and ranges, such as 0,2-3, not %q", f.ranks)
		}
		f.chosen = f.chosen || f.rank != nil && first <= *f.rank && *f.rank <= last
	}
	if f.rank == nil {
		return errors.New("--ranks needs an MPI launcher, as in: mpirun -n 4 dap-numba run --ranks 0 main.py")
	}
	return nil
}
