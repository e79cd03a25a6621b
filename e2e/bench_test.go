package e2e

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

const (
	loopPasses = 10_000_000
	largeArray = 100_000_000
)

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

// measure is a row of the table. Ours is the first of its cells.
type measure struct {
	name, target, plain string
	cells               []string
	isMet               bool
}

// BenchmarkAgainstPeers prints the table of docs/measurements.md. A missed target is marked, and is no failure.
func BenchmarkAgainstPeers(b *testing.B) {
	testenv.New.Require(b)
	python := testenv.New.Python
	debuggers := append([]debugger{ours()}, peers(b, python)...)
	loop, condition := measureLoops(b, python, debuggers)
	table, heading := "", "| Measure | Target | Met | Plain run |"
	for _, m := range []measure{measureLaunch(b, python, debuggers), measureStep(b, python, debuggers), loop, condition, measureStatistics(b, python, len(debuggers))} {
		met := map[bool]string{true: "yes", false: "**no**"}[m.isMet]
		table += fmt.Sprintf("| %s | %s | %s | %s | %s |\n", m.name, m.target, met, m.plain, strings.Join(m.cells, " | "))
	}
	for _, d := range debuggers {
		heading += " " + d.name + " |"
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%s\n|%s\n%s\n", heading, strings.Repeat("---|", 4+len(debuggers)), table)
}

// measureLaunch takes turns, so that a busy moment costs everyone alike.
func measureLaunch(b *testing.B, python string, debuggers []debugger) measure {
	var plain []time.Duration
	times := make([][]time.Duration, len(debuggers))
	for range 7 {
		plain = append(plain, newRun(b, "launch", 1000).plain(python))
		for i, d := range debuggers {
			start := time.Now()
			s := newRun(b, "launch", 1000).debug(d, python)
			times[i] = append(times[i], time.Since(start))
			s.end()
		}
	}
	m := measure{name: "Launch to first stop, against the plain run's whole time", target: "≤ 1.3×", plain: fmt.Sprintf("%.2f s", median(plain).Seconds())}
	for i := range debuggers {
		ratio := median(times[i]).Seconds() / median(plain).Seconds()
		m.cells, m.isMet = append(m.cells, fmt.Sprintf("%.2f× (%.2f s)", ratio, median(times[i]).Seconds())), m.isMet || i == 0 && ratio <= 1.3
	}
	return m
}

// step gives the median of 301 steps, or of those that fit in ten seconds.
func (s *benchSession) step() time.Duration {
	var times []time.Duration
	s.setBreakpoint(false, "")
	for begun := time.Now(); len(times) < 301 && time.Since(begun) < 10*time.Second; {
		start := time.Now()
		s.move("next", "stopped")
		s.row(s.locals(), "a")
		times = append(times, time.Since(start))
	}
	return median(times)
}

func measureStep(b *testing.B, python string, debuggers []debugger) measure {
	m := measure{name: "Step plus Locals, 10⁸ elements in scope", target: "≤ 5 ms, and the fastest", plain: "–"}
	var times []time.Duration
	for _, d := range debuggers {
		s := newRun(b, "step", largeArray).debug(d, python)
		times = append(times, s.step())
		m.cells = append(m.cells, fmt.Sprintf("%.1f ms", milliseconds(times[len(times)-1])))
		s.end()
	}
	m.isMet = times[0] <= 5*time.Millisecond && times[0] == slices.Min(times)
	return m
}

// timePass gives the nanoseconds for each pass of the loop, as the program measures them. The first
// stop shows that the loop can be stopped, and the last that the condition was live.
func timePass(b *testing.B, python string, d debugger, passes int, condition string) float64 {
	s := newRun(b, "loop", passes).debug(d, python)
	defer s.end()
	if s.setBreakpoint(condition != "", condition); condition == "" {
		s.move("continue", "terminated")
	} else if s.move("continue", "stopped"); s.row(s.locals(), "i").Value != "7" {
		b.Fatalf("%s stopped at the wrong pass", d.name)
	}
	return s.read().Seconds * 1e9 / float64(passes)
}

func measureLoops(b *testing.B, python string, debuggers []debugger) (loop, condition measure) {
	plain, free, guarded := math.Inf(1), slices.Repeat([]float64{math.Inf(1)}, len(debuggers)), slices.Repeat([]float64{math.Inf(1)}, len(debuggers))
	for range 3 {
		run := newRun(b, "loop", loopPasses)
		run.plain(python)
		plain = min(plain, run.read().Seconds*1e9/loopPasses)
		for i, d := range debuggers {
			free[i] = min(free[i], timePass(b, python, d, loopPasses, ""))
			guarded[i] = min(guarded[i], timePass(b, python, d, d.passes, map[bool]string{true: "i > 5 and v < 0", false: "i > 5 && v < 0"}[d.isOurs]))
		}
	}
	loop = measure{name: "Serial sum with no breakpoint", target: "≤ 4×", plain: fmt.Sprintf("%.2f ns a pass", plain), isMet: free[0] <= 4*plain}
	condition = measure{name: "The same with a false `i > 5 and v < 0`", target: "≤ 5×", plain: "–", isMet: guarded[0] <= 5*plain}
	for i := range debuggers {
		loop.cells = append(loop.cells, fmt.Sprintf("%.1f× (%.1f ns)", free[i]/plain, free[i]))
		if ratio := guarded[i] / plain; ratio < 100 {
			condition.cells = append(condition.cells, fmt.Sprintf("%.1f× (%.1f ns)", ratio, guarded[i]))
		} else {
			condition.cells = append(condition.cells, fmt.Sprintf("%.0f× (%.2f ms)", ratio, guarded[i]/1e6))
		}
	}
	return loop, condition
}

func measureStatistics(b *testing.B, python string, columns int) measure {
	run := newRun(b, "statistics", largeArray)
	run.plain(python)
	numpy := run.read()
	s := newRun(b, "step", largeArray).debug(ours(), python)
	defer s.end()
	heading, fastest := s.row(s.open(s.row(s.locals(), "a")), "[stats]"), time.Hour
	for range 5 {
		start := time.Now()
		mean, err := strconv.ParseFloat(s.row(s.open(heading), "mean").Value, 64)
		if fastest = min(fastest, time.Since(start)); err != nil || math.Abs(mean-numpy.Mean) > 1e-12 {
			b.Fatalf("the mean is %v, not %v: %v", mean, numpy.Mean, err)
		}
	}
	ratio := fastest.Seconds() / numpy.Seconds
	return measure{
		name: "`[stats]` of 10⁸ float64, against NumPy", target: "≤ 1×", plain: fmt.Sprintf("%.0f ms", numpy.Seconds*1e3), isMet: ratio <= 1,
		cells: append([]string{fmt.Sprintf("%.2f× (%.0f ms)", ratio, milliseconds(fastest))}, slices.Repeat([]string{"none"}, columns-1)...),
	}
}

// BenchmarkStepAndLocals fails if the cost of a step follows the size of the data.
func BenchmarkStepAndLocals(b *testing.B) {
	for _, stack := range testenv.Stacks {
		b.Run(stack.Name, func(b *testing.B) {
			stack.Require(b)
			s := newRun(b, "step", 1000).debug(ours(), stack.Python)
			small := s.step()
			s.end()
			s = newRun(b, "step", largeArray).debug(ours(), stack.Python)
			large, last := s.step(), s.reachLastElement()
			kilobytes, err := strconv.ParseFloat(strings.TrimSuffix(procfs.Status(s.AdapterPID(), s.AdapterPID(), "VmHWM"), " kB"), 64)
			check(b, err)
			peakMB := kilobytes * 1024 / 1e6
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(small), "ms/step-1e3")
			b.ReportMetric(milliseconds(large), "ms/step-1e8")
			b.ReportMetric(milliseconds(last), "ms/last-element")
			b.ReportMetric(peakMB, "adapter-MB")
			if large >= 2*small || peakMB >= 100 {
				b.Errorf("a step took %v against %v, and the adapter %.0f MB", large, small, peakMB)
			}
		})
	}
}

// reachLastElement opens the last range at each level.
func (s *benchSession) reachLastElement() time.Duration {
	start, row := time.Now(), s.row(s.locals(), "a")
	for row.VariablesReference != 0 {
		for _, child := range s.open(row) {
			if child.Name != "[info]" && child.Name != "[stats]" {
				row = child
			}
		}
	}
	elapsed := time.Since(start)
	if value, err := strconv.ParseFloat(row.Value, 64); err != nil || value != s.read().Last {
		s.Fatalf("%s is %s, not %v", row.Name, row.Value, s.read().Last)
	}
	return elapsed
}
