package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var (
	generated = flag.Int("generated", 5, "how many programs the differential test generates")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first generated program")
)

// lineEvent is what testdata/lib/line_events.py records.
type lineEvent struct {
	File    string            `json:"file"`
	Returns bool              `json:"returns"` // the call is ending, or yielding: this is no line event
	Stack   []string          `json:"stack"`   // NAME:LINE, innermost first
	Locals  map[string]string `json:"locals"`
}

// differential runs programs under the debugger, and holds each stop against CPython's own trace.
type differential struct {
	*editor
	stops, values int
}

// TestDifferential visits every line event in two ways: by breakpoints, and by steps of every kind.
func TestDifferential(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		dir := t.TempDir()
		programs, _ := filepath.Glob(filepath.Join(testenv.Root(), "e2e", "testdata", "programs", "*.py"))
		for i := range uint64(*generated) {
			programs = append(programs, filepath.Join(dir, fmt.Sprintf("seed_%d.py", *firstSeed+i)))
			check(t, os.WriteFile(programs[len(programs)-1], []byte(generateProgram(*firstSeed+i)), 0o600))
		}
		driver := filepath.Join(library, "line_events.py")
		environment := append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
		events, results := traceCPython(t, exec.Command(stack.Python, append([]string{driver}, programs...)...), dir, environment)
		eachProfile(t, func(t *testing.T, profile client.Profile) {
			e, err := openEditor(profile, dir, environment)
			check(t, err)
			defer func() { check(t, e.close()) }()
			check(t, e.Call("launch", map[string]any{"program": driver, "args": programs, "python": stack.Python, "cwd": dir, "interpreted": false}, nil))
			d := &differential{editor: e}
			_, err = e.SetFunctionBreakpoints([]dap.FunctionBreakpoint{{Name: "main"}})
			check(t, err)
			steps := rand.New(rand.NewPCG(*firstSeed, 1))
			if profile == client.NvimDAP {
				steps = nil
				for _, program := range programs {
					check(t, d.breakOnEveryLine(program))
				}
			}
			for _, program := range programs {
				for !e.terminated && (e.frames == nil || e.frame.Source.Path != program) {
					check(t, e.move("continue"))
				}
				own := slices.DeleteFunc(slices.Clone(events), func(event lineEvent) bool { return event.File != program })
				if err := d.follow(own, steps); err != nil {
					t.Errorf("%s: %v", filepath.Base(program), err)
					if e.terminated {
						return
					}
				}
			}
			check(t, same(fmt.Sprint(e.terminated, e.output["stdout"]), fmt.Sprint(true, results)))
			if strings.Contains(e.output["console"], "not debuggable") {
				t.Error(e.output["console"])
			}
			t.Logf("%d programs, %d stops, %d values", len(programs), d.stops, d.values)
		})
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func traceCPython(t *testing.T, command *exec.Cmd, dir string, environment []string) (events []lineEvent, results string) {
	command.Dir, command.Env, command.Stderr = dir, append(environment, "NUMBA_DISABLE_JIT=1"), os.Stderr
	output, err := command.Output()
	check(t, err)
	data, err := os.ReadFile(filepath.Join(dir, "trace.json"))
	check(t, errors.Join(err, json.Unmarshal(data, &events)))
	return events, string(output)
}

func (d *differential) breakOnEveryLine(program string) error {
	text, err := os.ReadFile(program)
	var lines []dap.SourceBreakpoint
	for number := range strings.Count(string(text), "\n") {
		lines = append(lines, dap.SourceBreakpoint{Line: number + 1})
	}
	_, failure := d.SetBreakpoints(program, lines)
	return errors.Join(err, failure)
}

// follow goes through one program's events, from its first, at which the debuggee stands. Steps are
// mostly steps in, so that they see most events.
func (d *differential) follow(events []lineEvent, steps *rand.Rand) error {
	for at, request := 0, "the start"; ; {
		if err := d.compareStop(events[at]); err != nil {
			source, _ := os.ReadFile(events[at].File)
			return fmt.Errorf("after %s, expecting %v: %w\n%s", request, events[at].Stack, err, source)
		}
		deepest := math.MaxInt
		switch {
		case steps == nil:
			request = "continue"
		case steps.IntN(5) == 0:
			request, deepest = "next", len(events[at].Stack)
		default:
			request = "stepIn"
		}
		if err := d.move(request); err != nil {
			return err
		}
		if at = nextEvent(events, at, deepest); at >= 0 {
			continue
		}
		if d.frames != nil && d.frame.Source.Path == events[0].File {
			return fmt.Errorf("a stop on line %d, after the last event", d.frame.Line)
		}
		return nil
	}
}

// nextEvent finds where a step ends: at a line event no deeper than some level, which drops when the
// call returns.
func nextEvent(events []lineEvent, from, deepest int) int {
	for at := from + 1; at < len(events); at++ {
		switch depth := len(events[at].Stack); {
		case depth > deepest:
		case !events[at].Returns:
			return at
		case depth == deepest && depth > 1:
			deepest--
		}
	}
	return -1
}

func (d *differential) compareStop(event lineEvent) error {
	scope, err := d.scope("Locals")
	if err != nil {
		return err
	}
	var stack []string
	for _, frame := range d.sourceFrames() {
		if frame.Source.Path == event.File {
			stack = append(stack, fmt.Sprintf("%s:%d", frame.Name, frame.Line))
		}
	}
	if !slices.Equal(stack, event.Stack) {
		return fmt.Errorf("stopped at %v, in %s", stack, d.frame.Source.Name)
	}
	rows, err := d.expand(scope)
	locals := map[string]string{}
	for _, row := range rows {
		if row.Name != "self" || !strings.Contains(d.frame.Name, "__init__") {
			locals[row.Name] = row.Value
		}
	}
	if !maps.Equal(locals, event.Locals) {
		return errors.Join(err, fmt.Errorf("the locals are\n%v, not\n%v", locals, event.Locals))
	}
	d.stops, d.values = d.stops+1, d.values+len(locals)
	return nil
}
