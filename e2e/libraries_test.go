package e2e

import (
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

var (
	libraries = flag.Bool("libraries", false, "compare every kernel program with a plain run, on every version of PoCL")
	examples  = flag.String("pyopencl-examples", "/usr/share/doc/python-pyopencl-doc/examples", "the folder of pyopencl's examples")
)

// faultsOfPyopencl are real. Its scan reads another work-item's global result after a barrier with only a local fence,
// and in the last interval it tests flags that lie past the input's end.
var faultsOfPyopencl = regexp.MustCompile(`reads psc_partial_scan_buffer.* lacks CLK_GLOBAL_MEM_FENCE|branches on a value from psc_l_segment_start_flags\[0\]`)

// comparison is a program whose output the debugger must not change.
type comparison struct {
	name      string
	arguments []string // the first is in testdata/libraries
	// Of these markers and names of kernels, one must be hit.
	breakpoints []string
}

func comparisons() (all []comparison) {
	for _, name := range []string{"helper_ids", "async_copy", "sub_groups", "matched_struct", "struct_by_value", "link", "images", "statements"} {
		all = append(all, comparison{name, []string{"features.py", name}, []string{"@" + name}})
	}
	for _, example := range []struct{ name, kernel string }{
		{"demo", "sum"},
		{"demo_array", "sum"},
		{"demo_array_svm", "sum"},
		{"demo_elementwise", "lin_comb"},
		{"demo_elementwise_complex", "complex_prod"},
		{"demo_meta_template", "add"},
		{"demo-struct-reduce", "agg_mmc"},
		{"narray", "demo"},
		{"svm", "twice"},
	} {
		path := filepath.Join(*examples, example.name+".py")
		all = append(all, comparison{"example_" + example.name, []string{"example.py", path}, []string{example.kernel}})
	}
	return append(all,
		comparison{"array", []string{"modules.py", "array"}, []string{"take"}},
		comparison{"scan", []string{"modules.py", "scan"}, []string{"@scan"}},
		comparison{"sort", []string{"modules.py", "sort"}, []string{"scan_lev1", "scan_scan_intervals_lev1"}},
		comparison{"reduction", []string{"modules.py", "reduction"}, []string{"@reduction"}},
		comparison{"clrandom", []string{"modules.py", "random"}, []string{"rng_gen_philox4x32_normal"}},
		comparison{"sgemm", []string{"sgemm.py"}, []string{"Xgemm", "XgemmDirectNN", "XgemmDirectTN"}},
	)
}

// TestKernelResults is the quick part of TestKernelLibraries.
func TestKernelResults(t *testing.T) {
	quick := comparison{arguments: []string{"features.py", "helper_ids", "async_copy", "matched_struct"}, breakpoints: []string{"@async_copy"}}
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
		stack.RequirePoCL(t)
		quick.run(t, stack, t.Fatalf)
	})
}

func TestKernelLibraries(t *testing.T) {
	testenv.OnlyIn(t, "make kernel-libraries", *libraries)
	eachPoCL(t, func(t *testing.T, stack testenv.Stack) {
		for _, c := range comparisons() {
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				c.run(t, stack, t.Skipf) //nolint:forbidigo // CI does not run this
			})
		}
	})
}

// run calls giveUp if the program fails without the debugger.
func (c comparison) run(t *testing.T, stack testenv.Stack, giveUp func(string, ...any)) {
	file := filepath.Join(testenv.Root(), "e2e", "testdata", "libraries", c.arguments[0])
	program := hostProgram{stack.Python, append([]string{file}, c.arguments[1:]...), t.TempDir(), *patience}
	plain, err := program.plain()
	if err != nil {
		giveUp("the plain run fails: %v\n%s", err, plain.stderr)
	}
	if plain.stdout == "" {
		t.Fatal("the plain run prints nothing to compare")
	}
	compare := func(t *testing.T, stops int, flags ...string) outcome {
		got, err := program.debugged(flags...)
		if err != nil || got.stdout != plain.stdout || len(got.stops) != stops {
			t.Fatalf("%v, with the stops %v, and the output\n%s\nin place of\n%s\n%s%s", err, got.stops, got.stdout, plain.stdout, got.console, got.stderr)
		}
		return got
	}
	t.Run("untouched", func(t *testing.T) { compare(t, 0) })
	t.Run("breakpoint", func(t *testing.T) {
		flags := []string{"--max-stops=1"}
		for _, where := range c.breakpoints {
			if strings.HasPrefix(where, "@") {
				where = markedLine(t, file, where)
			}
			flags = append(flags, "-b", where)
		}
		if stop := compare(t, 1, flags...).stops[0]; !stop.isAtKernelBreakpoint() {
			t.Errorf("the stop is not at a kernel's breakpoint: %v", stop)
		}
	})
	t.Run("check", func(t *testing.T) {
		got := program.check(t, "default")
		got.findings = slices.DeleteFunc(got.findings, func(found finding) bool { return faultsOfPyopencl.MatchString(found.Message) })
		if len(got.findings) > 0 || got.stdout != plain.stdout {
			t.Errorf("found %+v, with the output\n%s\nin place of\n%s", got.findings, got.stdout, plain.stdout)
		}
		t.Logf("not checked: %q", got.unchecked)
	})
	t.Run("always", func(t *testing.T) {
		if got := compare(t, 0, "--debug-build=always"); strings.Contains(got.console+got.stderr, "cannot be stopped") {
			t.Error(got.console, got.stderr)
		}
	})
}
