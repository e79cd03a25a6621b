package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

// BenchmarkNumbaChecks prints what the default checks cost the everyday functions, and some with prange loops.
// Only in such a loop are accesses stamped.
func BenchmarkNumbaChecks(b *testing.B) {
	table := "| Function | Plain run, one thread | `check` |\n|---|---|---|\n"
	var ratios []float64
	for _, script := range []string{"everyday.py", "parallel.py"} {
		plain := timeScript(b, []string{testenv.New.Python}, script)
		checked := timeScript(b, under("check"), script)
		for i, row := range plain {
			ratios = append(ratios, checked[i].Run/row.Run)
			table += fmt.Sprintf("| %s | %.1f ms | %.1f× |\n", row.Title, row.Run*1e3, ratios[len(ratios)-1])
		}
		table += fmt.Sprintf("| **Geometric mean of %s** | | %.1f× |\n", script, geometricMean(ratios[len(ratios)-len(plain):]))
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s| **Geometric mean** (≤ 15×) | | %.1f× |\n| **Worst** | | %.1f× |\n\n", table, geometricMean(ratios), slices.Max(ratios))
}

// BenchmarkKernelChecks prints the default checks beside Oclgrind's. That has all cores, and Debian's pyopencl.
func BenchmarkKernelChecks(b *testing.B) {
	testenv.RequireProgram(b, "oclgrind")
	const script = "kernels_once.py"
	plain := timeScript(b, []string{testenv.New.Python}, script)
	checked := timeScript(b, under("check"), script)
	simulated := timeScript(b, slices.Concat(oclgrind, []string{testenv.Old.Python}), script)
	table := "| Kernel | Plain run | `check` | Oclgrind | Oclgrind over `check` (≥ 30×) |\n|---|---|---|---|---|\n"
	var ratios []float64
	for i, row := range plain {
		if checked[i].Sum != row.Sum || simulated[i].Sum != row.Sum {
			b.Errorf("%s sums to %v and %v, and in a plain run to %v", row.Title, checked[i].Sum, simulated[i].Sum, row.Sum)
		}
		ratios = append(ratios, simulated[i].Run/checked[i].Run)
		table += fmt.Sprintf("| %s | %.2f ms | %s | %s | %.0f× |\n",
			row.Title, row.Run*1e3, showSeconds(checked[i].Run), showSeconds(simulated[i].Run), ratios[i])
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s| **Geometric mean** | | | | %.0f× |\n\n", table, geometricMean(ratios))
}
