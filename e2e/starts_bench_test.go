package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

// BenchmarkStarts prints what threads and forks cost under `run`. A missed target is marked, and is no failure.
func BenchmarkStarts(b *testing.B) {
	testenv.New.Require(b)
	const target, turns = 20, 5
	python, program := testenv.New.Python, filepath.Join(testenv.Root(), "e2e", "testdata", "bench", "starts.py")
	table := "| Measure | Target | Met | Plain run | dap-numba |\n|---|---|---|---|---|\n"
	for _, row := range []struct{ name, mode string }{{"Starting 400 idle threads", "threads"}, {"8 forked children, one after another", "forks"}} {
		var plain, debugged []time.Duration
		for range turns {
			plain = append(plain, printedSeconds(b, python, program, row.mode))
			debugged = append(debugged, printedSeconds(b, binary, "run", "--python", python, program, row.mode))
		}
		ratio := median(debugged).Seconds() / median(plain).Seconds()
		met := map[bool]string{true: "yes", false: "**no**"}[ratio <= target]
		table += fmt.Sprintf("| %s | ≤ %d× | %s | %.0f ms | %.1f× (%.0f ms) |\n",
			row.name, target, met, milliseconds(median(plain)), ratio, milliseconds(median(debugged)))
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s\n", table)
}

func printedSeconds(b *testing.B, command string, arguments ...string) time.Duration {
	output, err := exec.Command(command, arguments...).Output()
	check(b, err)
	elapsed, err := time.ParseDuration(strings.TrimSpace(string(output)) + "s")
	check(b, err)
	return elapsed
}
