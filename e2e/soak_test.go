package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var soak = flag.Bool("soak", false, "run the long tests of endurance")

// soaking is a session on a program whose threads count for ever, and check their own sums.
type soaking struct {
	*testing.T
	*editor
	random       *rand.Rand
	source       string
	line         int
	isDouble     string // an expression that holds on that line, and its value
	truth, tests string
}

func TestSoak(t *testing.T) {
	testenv.OnlyIn(t, "make soak", *soak)
	dir, temporary := t.TempDir(), t.TempDir()
	folder := filepath.Join(testenv.Root(), "e2e", "testdata", "soak")
	if output, err := exec.Command("gcc", "-g", "-pthread", "-o", filepath.Join(dir, "count"), filepath.Join(folder, "count.c")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	begin := func(t *testing.T, seed uint64, python string) *soaking {
		e, err := openEditor(profiles[seed%2], dir, append(os.Environ(), "TMPDIR="+temporary))
		check(t, err)
		s := &soaking{T: t, editor: e, random: rand.New(rand.NewPCG(seed, 0)), source: filepath.Join(folder, "count.c"), isDouble: "twice == 2 * i", truth: "1", tests: "i % 50 == 0"}
		program := filepath.Join(dir, "count")
		if python != "" {
			s.source, s.truth = filepath.Join(folder, "count.py"), "True"
			program = s.source
		}
		s.line, err = (&scenario{}).lineOf(s.source, "@here")
		check(t, err)
		check(t, e.Call("launch", map[string]any{"program": program, "python": python}, nil))
		s.edit(dap.SourceBreakpoint{})
		check(t, e.move("continue"))
		return s
	}
	t.Run("200 sessions", func(t *testing.T) {
		for seed := range uint64(200) {
			python := ""
			if seed%4 == 0 {
				python = testenv.Stacks[seed/4%2].Python
			}
			s := begin(t, seed, python)
			s.stopSoMany(s.random.IntN(30))
			if s.random.IntN(2) == 0 {
				check(t, s.proceed("continue"))
			}
			s.end(temporary)
		}
	})
	t.Run("10,000 stops", func(t *testing.T) {
		s := begin(t, 1, testenv.New.Python)
		s.watchdog.Reset(time.Hour)
		s.stopSoMany(2000)
		early := s.residentMB()
		s.stopSoMany(8000)
		late := s.residentMB()
		if t.Logf("the adapter held %d MB after 2,000 stops, and %d MB after 10,000", early, late); late > early+8 {
			t.Error("its memory grows")
		}
		s.end(temporary)
	})
}

func (s *soaking) edit(wanted ...dap.SourceBreakpoint) {
	for i := range wanted {
		wanted[i].Line = s.line
	}
	_, err := s.SetBreakpoints(s.source, append([]dap.SourceBreakpoint{}, wanted...))
	check(s, err)
}

func (s *soaking) stopSoMany(count int) {
	dawdle := func() { time.Sleep(time.Duration(s.random.IntN(3000)) * time.Microsecond) }
	for range count {
		choice := s.random.IntN(4)
		if choice == 0 && s.stop.Reason == "breakpoint" {
			check(s, s.move("next"))
			continue
		}
		s.edit()
		check(s, s.proceed("continue"))
		dawdle()
		switch choice {
		case 1:
			s.edit(dap.SourceBreakpoint{Condition: "i < 0"})
			dawdle()
			check(s, s.Call("pause", dap.PauseArguments{}, nil))
		case 2:
			s.edit(dap.SourceBreakpoint{Condition: s.tests})
		default:
			s.edit(dap.SourceBreakpoint{})
		}
		check(s, s.settle())
		if s.terminated {
			s.Fatalf("the program ended\n%s", s.transcript())
		}
		if s.stop.Reason == "breakpoint" {
			row, err := s.evaluate(s.isDouble, "watch")
			check(s, err)
			check(s, same(row.Value, s.truth))
		}
	}
}

func (s *soaking) residentMB() int {
	kilobytes, err := strconv.Atoi(strings.TrimSuffix(procfs.Status(s.AdapterPID(), s.AdapterPID(), "VmRSS"), " kB"))
	check(s, err)
	return kilobytes / 1000
}

// end finds strays by the environment that all of the session's processes inherit.
func (s *soaking) end(temporary string) {
	check(s, s.close())
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if pid, _ := strconv.Atoi(filepath.Base(process)); procfs.Getenv(pid, "TMPDIR") == temporary {
			s.Fatalf("process %d is left", pid)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		s.Fatalf("%v is left", left)
	}
}

// TestSoakManyFunctions fails if the debugger's share of compiling a function grows with their number.
func TestSoakManyFunctions(t *testing.T) {
	testenv.OnlyIn(t, "make soak", *soak)
	const count, spacing = 1000, 50
	program, source := filepath.Join(t.TempDir(), "many.py"), "from numba import njit\n"
	var breakpoints []dap.SourceBreakpoint
	for i := range count {
		source += fmt.Sprintf("@njit\ndef f%d(n):\n    return 1 // (n + 1)\nf%[1]d(%[1]d)\n", i)
		if (i+1)%spacing == 0 {
			breakpoints = append(breakpoints, dap.SourceBreakpoint{Line: 4*i + 4})
		}
	}
	check(t, os.WriteFile(program, []byte(source), 0o600))
	e, err := openEditor(client.VSCode, ".", os.Environ())
	check(t, err)
	defer func() { check(t, e.close()) }()
	check(t, e.Call("launch", map[string]any{"program": program, "python": testenv.New.Python}, nil))
	_, err = e.SetBreakpoints(program, breakpoints)
	check(t, err)
	check(t, e.Call("setExceptionBreakpoints", dap.SetExceptionBreakpointsArguments{Filters: []string{"uncaught"}}, nil))
	var spent []time.Duration // the adapter's processor time, after each quarter
	for i := spacing - 1; i < count; i += spacing {
		check(t, e.move("continue"))
		row, err := e.evaluate("n", "watch")
		check(t, err)
		check(t, same(row.Value, strconv.Itoa(i)))
		if (i+1)%(count/4) == 0 {
			spent = append(spent, processorTime(t, e.AdapterPID()))
		}
	}
	if t.Log("the adapter's processor time after each 250 functions:", spent); spent[3]-spent[2] > 2*spent[0] {
		t.Error("the last quarter cost over twice the first")
	}
}

func processorTime(t *testing.T, pid int) time.Duration {
	const userField, tick = 11, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(t, err)
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	user, _ := strconv.Atoi(fields[userField])
	system, _ := strconv.Atoi(fields[userField+1])
	return time.Duration(user+system) * tick
}
