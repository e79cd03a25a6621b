package e2e

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

// BenchmarkCopies prints the table of docs/measurements.md on Python at a compiled stop.
func BenchmarkCopies(b *testing.B) {
	const gigabyte = 125_000_000
	testenv.New.Require(b)
	table := "| 1 GB in | First evaluation (≤ 100 ms) | Later ones (≤ 10 ms) | Step plus Locals, before any copy | The same, after |\n|---|---|---|---|---|\n"
	for _, pages := range [][2]string{{"Huge pages, as NumPy asks for", "1"}, {"4 KiB pages", "0"}} {
		d := ours()
		d.environment = []string{"NUMPY_MADVISE_HUGEPAGE=" + pages[1]}
		s := newRun(b, "step", gigabyte).debug(d, testenv.New.Python)
		before := s.step()
		var first, later []time.Duration
		for range 11 {
			s.move("next", "stopped")
			first = append(first, s.evaluateInCopy())
			for range 5 {
				later = append(later, s.evaluateInCopy())
			}
		}
		table += fmt.Sprintf("| %s | %.0f ms | %.1f ms | %.1f ms | %.1f ms |\n", pages[0],
			milliseconds(median(first)), milliseconds(median(later)), milliseconds(before), milliseconds(s.step()))
		s.end()
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s\n", table)
}

// evaluateInCopy names the large array, so the whole of that is checked for writes.
func (s *benchSession) evaluateInCopy() time.Duration {
	start := time.Now()
	row, err := s.Evaluate(dap.EvaluateArguments{Expression: "np.dot(a[-1:], [1.0])", Context: "watch"})
	elapsed := time.Since(start)
	check(s.B, err)
	if value, err := strconv.ParseFloat(row.Value, 64); err != nil || value != s.read().Last {
		s.Fatalf("got %s, want %v", row.Value, s.read().Last)
	}
	return elapsed
}
