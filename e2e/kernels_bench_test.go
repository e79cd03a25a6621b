package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

var kernelLimit = flag.Duration("kernel-limit", 2*time.Minute, "how long one run of BenchmarkKernels may last")

var benchKernels = filepath.Join(testenv.Root(), "e2e", "testdata", "bench", "kernels")

// kernelTimes is what kernels.py prints. A run that took too long has infinite times.
type kernelTimes struct {
	// Best is of several launches after a first. Last is of one more, whose last input is negative.
	Best, Last float64
	Sum        float64
}

// kernelWork is one of the program's jobs, measured.
type kernelWork struct {
	plain, untouched, conditional kernelTimes
	stoppedAt                     string // the global id
}

// BenchmarkKernels prints the kernel table of docs/measurements.md. A missed target is marked, and is no failure.
func BenchmarkKernels(b *testing.B) {
	testenv.New.RequirePoCL(b)
	table := "| Measure | Target | Met | Plain run | dap-numba |\n|---|---|---|---|---|\n"
	var saxpy kernelWork
	for _, job := range []struct{ name, title string }{
		{"product", "Tiled matrix product, 512²"},
		{"stencil", "Stencil, 2048²"},
		{"reduction", "Reduction, 4 million"},
		{"saxpy", "saxpy, 4 million"},
	} {
		work := measureKernel(b, job.name, true)
		table += ratioRow(job.title+", no breakpoint", 1.2, work.plain.Best, work.untouched.Best)
		table += ratioRow("The same with a false `v < 0`", 15, work.plain.Best, work.conditional.Best)
		if job.name == "saxpy" {
			saxpy = work
		}
	}
	launches := measureKernel(b, "launches", false)
	table += ratioRow("2,000 small launches, no breakpoint", 5, launches.plain.Best, launches.untouched.Best)

	const lastItem, mostSeconds = "3999999", 10
	reached := saxpy.conditional.Last
	if !math.IsInf(reached, 0) && saxpy.stoppedAt != lastItem {
		b.Errorf("saxpy stopped in work-item %s, not %s", saxpy.stoppedAt, lastItem)
	}
	table += kernelRow("Stopping in the last of 4 million work-items by `v < 0`, and going on", fmt.Sprintf("≤ %d s", mostSeconds),
		reached <= mostSeconds, saxpy.plain.Last, showSeconds(reached))
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s\n", table)
}

// measureKernel takes turns, so that a busy moment costs everyone alike.
func measureKernel(b *testing.B, name string, withCondition bool) kernelWork {
	const rounds = 3
	program := hostProgram{testenv.New.Python, []string{benchKernels + ".py", name}, b.TempDir(), *kernelLimit}
	never := kernelTimes{Best: math.Inf(1), Last: math.Inf(1)}
	work := kernelWork{plain: never, untouched: never, conditional: never}
	// keep reports whether the run ended in time.
	keep := func(best *kernelTimes, o outcome, err error) bool {
		if errors.Is(err, context.DeadlineExceeded) && best != &work.plain {
			return false
		}
		var times kernelTimes
		if err != nil || json.Unmarshal([]byte(o.stdout), &times) != nil {
			b.Fatalf("%s: %v\n%s%s%s", name, err, o.stdout, o.console, o.stderr)
		}
		*best = kernelTimes{min(best.Best, times.Best), min(best.Last, times.Last), times.Sum}
		if times.Sum != work.plain.Sum {
			b.Fatalf("%s sums to %v, and in a plain run to %v", name, times.Sum, work.plain.Sum)
		}
		return true
	}
	withoutBreakpoint := true
	for range rounds {
		o, err := program.plain()
		keep(&work.plain, o, err)
		if withoutBreakpoint {
			o, err = program.debugged()
			withoutBreakpoint = keep(&work.untouched, o, err)
		}
		if withCondition {
			o, err = program.debugged("-b", markedLine(b, benchKernels+".cl", "@"+name)+" if v < 0", "-p", "get_global_id(0)", "--max-stops=1")
			withCondition = keep(&work.conditional, o, err)
		}
		if withCondition {
			work.stoppedAt = onlyStop(b, o)
		}
	}
	return work
}

// onlyStop shows that the condition was live, and gives the expression that was printed.
func onlyStop(b *testing.B, o outcome) string {
	if len(o.stops) != 1 || !o.stops[0].isAtKernelBreakpoint() {
		b.Fatalf("the negative input gave the stops %v\n%s", o.stops, o.console)
	}
	return o.stops[0].Expressions[0].Value
}

func ratioRow(title string, target, plain, debugged float64) string {
	cell := showSeconds(debugged)
	if !math.IsInf(debugged, 0) {
		cell = fmt.Sprintf("%.2f× (%s)", debugged/plain, cell)
	}
	return kernelRow(title, fmt.Sprintf("≤ %v×", target), debugged <= target*plain, plain, cell)
}

func kernelRow(title, target string, isMet bool, plain float64, cell string) string {
	met := "**no**"
	if isMet {
		met = "yes"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", title, target, met, showSeconds(plain), cell)
}

func showSeconds(seconds float64) string {
	switch {
	case math.IsInf(seconds, 0):
		return fmt.Sprintf("no end in %v", *kernelLimit)
	case seconds < 1:
		return fmt.Sprintf("%.1f ms", seconds*1e3)
	}
	return fmt.Sprintf("%.1f s", seconds)
}
