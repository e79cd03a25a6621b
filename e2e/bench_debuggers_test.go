package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

// debugger is a debug adapter under measurement. All are driven by the same requests.
type debugger struct {
	name        string
	command     []string
	environment []string
	isOurs      bool
	// passes is how long a loop it can finish with a condition in it.
	passes int
}

var benchProgram = filepath.Join(testenv.Root(), "e2e", "testdata", "bench", "scan.py")

func ours() debugger {
	return debugger{name: "dap-numba", command: []string{binary}, isOurs: true, passes: loopPasses}
}

// peers gives gdb and lldb-dap, with the settings that Numba's manual asks for.
func peers(b *testing.B, python string) []debugger {
	folder := os.Getenv("DAP_NUMBA_PEERS")
	if folder == "" {
		b.Log("DAP_NUMBA_PEERS is not set, so gdb and lldb-dap are left out. `make bench` sets it.")
		return nil
	}
	printer, err := exec.Command(python, "-c", "import numba; print(numba.__path__[0] + '/misc/gdb_print_extension.py', end='')").Output()
	check(b, err)
	gdb, name := filepath.Join(folder, "gdb"), "gdb"
	if exec.Command(gdb, "-nx", "-batch", "-ex", "python import numpy").Run() != nil {
		name = "gdb (its Python lacks NumPy, so Numba's printer shows no elements)"
	}
	settings := []string{"NUMBA_DEBUGINFO=1", "NUMBA_OPT=0", "NUMBA_EXTEND_VARIABLE_LIFETIMES=1"}
	return []debugger{
		{name: name, command: []string{gdb, "-nx", "-i=dap", "-iex", "source " + string(printer)}, environment: settings, passes: 2000},
		{name: "lldb-dap", command: []string{filepath.Join(folder, "lldb-dap")}, environment: settings, passes: 200},
	}
}

// benchRun is one run of the program.
type benchRun struct {
	*testing.B
	arguments []string
	results   string
}

type benchResults struct{ Seconds, Last, Mean float64 }

func newRun(b *testing.B, mode string, elements int) benchRun {
	results := filepath.Join(b.TempDir(), "results.json")
	return benchRun{b, []string{benchProgram, mode, strconv.Itoa(elements), results}, results}
}

func (r benchRun) read() (results benchResults) {
	data, err := os.ReadFile(r.results)
	check(r.B, errors.Join(err, json.Unmarshal(data, &results)))
	return results
}

// plain gives the whole time of a run with no debugger.
func (r benchRun) plain(python string) time.Duration {
	start := time.Now()
	if output, err := exec.Command(python, r.arguments...).CombinedOutput(); err != nil {
		r.Fatalf("%v\n%s", err, output)
	}
	return time.Since(start)
}

type benchSession struct {
	benchRun
	*client.Client
	thread   int
	watchdog *time.Timer
}

// debug starts a debugger, and returns at the first stop in the loop.
func (r benchRun) debug(d debugger, python string) *benchSession {
	adapter := exec.Command(d.command[0], d.command[1:]...)
	adapter.Env, adapter.Dir = append(os.Environ(), d.environment...), r.TempDir()
	c, err := client.Start(adapter, client.NvimDAP) // which never pages
	check(r.B, err)
	s := &benchSession{benchRun: r, Client: c, watchdog: time.AfterFunc(5*time.Minute, func() { _ = adapter.Process.Kill() })}
	r.Cleanup(s.end)
	keys := map[string]any{"program": python, "args": r.arguments}
	if d.isOurs {
		keys = map[string]any{"python": python, "program": r.arguments[0], "args": r.arguments[1:]}
	}
	_, err = c.Initialize()
	check(r.B, err)
	_, err = c.Send("launch", keys) // the peers answer it only after the configuration
	check(r.B, err)
	s.await("initialized")
	s.setBreakpoint(true, "")
	check(r.B, c.Call("configurationDone", struct{}{}, nil))
	s.await("stopped")
	return s
}

func (s *benchSession) end() {
	if s.watchdog.Stop() {
		// Each has been measured by now, however it ends.
		_ = s.Call("disconnect", map[string]bool{"terminateDebuggee": true}, nil)
		s.Close()
		_ = s.Wait()
	}
}

func (s *benchSession) await(wanted string) {
	for {
		event, err := s.NextEvent()
		check(s.B, err)
		switch event.Event {
		case wanted:
			var body dap.StoppedEventBody
			check(s.B, event.Decode(&body))
			s.thread = body.ThreadId
			return
		case "stopped", "terminated":
			s.Fatalf("the event %s came in place of %s: %s", event.Event, wanted, event.Body)
		}
	}
}

func (s *benchSession) setBreakpoint(wanted bool, condition string) {
	text, err := os.ReadFile(benchProgram)
	check(s.B, err)
	before, _, _ := strings.Cut(string(text), "@here")
	breakpoints := []dap.SourceBreakpoint{}
	if wanted {
		breakpoints = append(breakpoints, dap.SourceBreakpoint{Line: strings.Count(before, "\n") + 1, Condition: condition})
	}
	_, err = s.SetBreakpoints(benchProgram, breakpoints)
	check(s.B, err)
}

func (s *benchSession) move(command, event string) {
	check(s.B, s.Call(command, map[string]int{"threadId": s.thread}, nil))
	s.await(event)
}

// locals asks what an editor does at a stop. gdb has the arguments in a scope of their own.
func (s *benchSession) locals() (rows []client.Row) {
	var stack dap.StackTraceResponseBody
	check(s.B, s.Call("stackTrace", dap.StackTraceArguments{ThreadId: s.thread, Levels: 20}, &stack))
	scopes, err := s.Scopes(stack.StackFrames[0].Id)
	check(s.B, err)
	for _, scope := range scopes {
		if scope.Name == "Locals" || scope.Name == "Arguments" {
			more, err := s.Expand(scope)
			check(s.B, err)
			rows = append(rows, more...)
		}
	}
	return rows
}

func (s *benchSession) row(rows []client.Row, name string) client.Row {
	i := slices.IndexFunc(rows, func(row client.Row) bool { return row.Name == name })
	if i < 0 {
		check(s.B, fmt.Errorf("there is no row %s among %s", name, names(rows)))
	}
	return rows[i]
}

func (s *benchSession) open(row client.Row) []client.Row {
	rows, err := s.Expand(row)
	check(s.B, err)
	return rows
}
