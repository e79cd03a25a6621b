package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/client"
	"github.com/dap-numba/dap-numba/internal/procfs"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

// stepCost is what a session costs with an array of some size in scope.
type stepCost struct {
	step, lastElement time.Duration
	peakMB            float64
}

// BenchmarkStepAndLocals fails if the cost of a step follows the size of the data.
func BenchmarkStepAndLocals(b *testing.B) {
	for _, stack := range testenv.Stacks {
		b.Run(stack.Name, func(b *testing.B) {
			stack.Require(b)
			small, large := measureSteps(b, stack, 1e3), measureSteps(b, stack, 1e8)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small.step.Seconds()*1e3, "ms/step-1e3")
			b.ReportMetric(large.step.Seconds()*1e3, "ms/step-1e8")
			b.ReportMetric(large.lastElement.Seconds()*1e3, "ms/last-element")
			b.ReportMetric(large.peakMB, "adapter-MB")
			if large.step >= 2*small.step || large.peakMB >= 100 {
				b.Errorf("a step took %v against %v, and the adapter %.0f MB", large.step, small.step, large.peakMB)
			}
		})
	}
}

// measureSteps uses the profile that never pages.
func measureSteps(b *testing.B, stack testenv.Stack, elements int) (cost stepCost) {
	e, err := openEditor(client.NvimDAP, b.TempDir(), os.Environ())
	check(b, err)
	defer func() { check(b, e.close()) }()
	e.Observe = nil
	program := filepath.Join(testenv.Root(), "e2e", "testdata", "bench", "scan.py")
	check(b, e.Call("launch", map[string]any{"program": program, "args": []string{strconv.Itoa(elements)}, "python": stack.Python}, nil))
	_, err = e.SetFunctionBreakpoints([]dap.FunctionBreakpoint{{Name: "scan"}})
	check(b, err)
	check(b, e.move("continue"))

	times := make([]time.Duration, 301)
	for i := range times {
		start := time.Now()
		check(b, e.move("next"))
		_, _, err := e.find("a")
		check(b, err)
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	cost.step = times[len(times)/2]

	start := time.Now()
	last, _, err := e.find(fmt.Sprintf("a[%d]", elements-1))
	cost.lastElement = time.Since(start)
	check(b, err)
	check(b, same(last.Value, fmt.Sprintf("%d.0", elements-1)))

	kilobytes, err := strconv.ParseFloat(strings.TrimSuffix(procfs.Status(e.AdapterPID(), e.AdapterPID(), "VmHWM"), " kB"), 64)
	check(b, err)
	cost.peakMB = kilobytes * 1024 / 1e6
	return cost
}
