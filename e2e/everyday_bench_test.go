package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

// everydayTimes is a row of what timing.py prints.
type everydayTimes struct {
	Title             string
	Run, Compile, Sum float64
}

// timeScript fails on a finding too, and on a function that falls back to a slower build.
func timeScript(b *testing.B, prefix []string, script string, arguments ...string) (rows []everydayTimes) {
	path := filepath.Join(testenv.Root(), "e2e", "testdata", "bench", script)
	program := hostProgram{testenv.New.Python, append([]string{path}, arguments...), b.TempDir(), time.Hour}
	o, err := program.run(slices.Concat([]string{"env", "NUMBA_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"}, prefix)...)
	hasNotice := o.stderr != "" && !slices.Contains(prefix, "check") // which always prints a summary
	if err != nil || hasNotice || json.NewDecoder(strings.NewReader(o.stdout)).Decode(&rows) != nil {
		b.Fatalf("%v: %v\n%s%s", prefix, err, o.stdout, o.stderr)
	}
	return rows
}

func under(command string) []string { return []string{binary, command, "--python", testenv.New.Python} }

// BenchmarkEverydayFunctions prints the table of Numba functions in docs/measurements.md. No breakpoint is set.
func BenchmarkEverydayFunctions(b *testing.B) { compareWithPlain(b, "everyday.py") }

// BenchmarkLoopForms prints the same for the ways to write a loop.
func BenchmarkLoopForms(b *testing.B) { compareWithPlain(b, "loops.py") }

func compareWithPlain(b *testing.B, script string) {
	testenv.New.Require(b)
	const rounds = 2
	ways := [][]string{{testenv.New.Python}, {"NUMBA_BOUNDSCHECK=1", testenv.New.Python}, under("run"), under("exec")}
	best := make([][]everydayTimes, len(ways))
	for range rounds { // by turns, so that a busy moment costs everyone alike
		for way, prefix := range ways {
			rows := timeScript(b, prefix, script)
			for i, earlier := range best[way] {
				rows[i].Run, rows[i].Compile = min(rows[i].Run, earlier.Run), min(rows[i].Compile, earlier.Compile)
			}
			best[way] = rows
		}
	}
	table := "| Function | Plain run | `boundscheck` | `run` | `exec` | Plain compile | Compile under `run` |\n|---|---|---|---|---|---|---|\n"
	columns := make([][]float64, len(ways))
	for i, plain := range best[0] {
		checked, run, exec := best[1][i], best[2][i], best[3][i]
		if run.Sum != plain.Sum || exec.Sum != plain.Sum {
			b.Errorf("%s gives %v and %v, and in a plain run %v", plain.Title, run.Sum, exec.Sum, plain.Sum)
		}
		ratios := []float64{checked.Run / plain.Run, run.Run / plain.Run, exec.Run / plain.Run, run.Compile / plain.Compile}
		for column, ratio := range ratios {
			columns[column] = append(columns[column], ratio)
		}
		table += fmt.Sprintf("| %s | %.2f ms | %.2f× | %.2f× | %.2f× | %.2f s | %.2f× |\n",
			plain.Title, plain.Run*1e3, ratios[0], ratios[1], ratios[2], plain.Compile, ratios[3])
	}
	summary := func(title string, of func([]float64) float64) {
		table += fmt.Sprintf("| **%s** | | %.2f× | %.2f× | %.2f× | | %.2f× |\n", title, of(columns[0]), of(columns[1]), of(columns[2]), of(columns[3]))
	}
	summary("Geometric mean", geometricMean)
	summary("Worst", slices.Max)
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s| Target for the mean | | | ≤ 1.3× | ≤ 1.1× | | ≤ 1.5× |\n\n", table)
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// BenchmarkBranches shows whether our compile time grows as Numba's own does.
func BenchmarkBranches(b *testing.B) {
	testenv.New.Require(b)
	table := "| Branches | Plain compile | Under `run` |\n|---|---|---|\n"
	for _, count := range []int{100, 400, 2000} {
		plain := timeScript(b, []string{testenv.New.Python}, "everyday.py", strconv.Itoa(count))[0]
		debugged := timeScript(b, under("run"), "everyday.py", strconv.Itoa(count))[0]
		table += fmt.Sprintf("| %d | %.1f s | %.2f× |\n", count, plain.Compile, debugged.Compile/plain.Compile)
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s\n", table)
}
