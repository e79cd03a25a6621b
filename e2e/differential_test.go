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
	"strconv"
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
	// moves chooses among steps. Without it, every line has a breakpoint.
	moves *rand.Rand
	// skips means that it also goes on to a breakpoint which it has just added.
	skips bool

	stops, values, unavailable int
}

// TestDifferential visits every line event in two ways: by breakpoints, and by steps of every kind. Then it visits
// some, with optimised code running in between.
func TestDifferential(t *testing.T) {
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
		dir := t.TempDir()
		programs, _ := filepath.Glob(filepath.Join(testenv.Root(), "e2e", "testdata", "programs", "*.py"))
		for i := range uint64(*generated) {
			programs = append(programs, filepath.Join(dir, fmt.Sprintf("seed_%d.py", *firstSeed+i)))
			check(t, os.WriteFile(programs[len(programs)-1], []byte(generateProgram(*firstSeed+i)), 0o600))
		}
		driver := filepath.Join(library, "line_events.py")
		environment := append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
		events, results := traceCPython(t, exec.Command(stack.Python, append([]string{driver}, programs...)...), dir, environment)
		run := func(t *testing.T, profile client.Profile, d *differential) {
			e, err := openEditor(profile, dir, environment)
			check(t, err)
			defer func() { check(t, e.close()) }()
			check(t, e.Call("launch", map[string]any{"program": driver, "args": programs, "python": stack.Python, "cwd": dir, "interpreted": false}, nil))
			d.editor = e
			d.visit(t, programs, events)
			check(t, same(fmt.Sprint(e.terminated, e.output["stdout"]), fmt.Sprint(true, results)))
			if console := e.output["console"]; strings.Contains(console, "not debuggable") || strings.Contains(console, "no optimised copy") {
				t.Error(console)
			}
			t.Logf("%d programs, %d stops, %d values, %d unavailable", len(programs), d.stops, d.values, d.unavailable)
		}
		eachProfile(t, func(t *testing.T, profile client.Profile) {
			d := &differential{}
			if profile != client.NvimDAP {
				d.moves = rand.New(rand.NewPCG(*firstSeed, 1))
			}
			run(t, profile, d)
		})
		t.Run("switching", func(t *testing.T) {
			t.Parallel()
			run(t, client.VSCode, &differential{moves: rand.New(rand.NewPCG(*firstSeed, 2)), skips: true})
		})
	})
}

func (d *differential) visit(t *testing.T, programs []string, events []lineEvent) {
	_, err := d.SetFunctionBreakpoints([]dap.FunctionBreakpoint{{Name: "main"}})
	check(t, err)
	for _, program := range programs {
		if d.moves == nil {
			check(t, d.breakOnEveryLine(program))
		}
	}
	for _, program := range programs {
		for !d.terminated && (d.frames == nil || d.frame.Source.Path != program) {
			check(t, d.move("continue"))
		}
		own := slices.DeleteFunc(slices.Clone(events), func(event lineEvent) bool { return event.File != program })
		if err := d.follow(own); err != nil {
			t.Errorf("%s: %v", filepath.Base(program), err)
			if d.terminated {
				return
			}
		}
	}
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
func (d *differential) follow(events []lineEvent) error {
	for at, request := 0, "the start"; ; {
		if err := d.compareStop(events[at]); err != nil {
			source, _ := os.ReadFile(events[at].File)
			return fmt.Errorf("after %s, expecting %v: %w\n%s", request, events[at].Stack, err, source)
		}
		if d.skips && d.moves.IntN(3) > 0 {
			if reached, err := d.skip(events, at); err != nil {
				return err
			} else if reached >= 0 {
				at, request = reached, "a new breakpoint"
				continue
			}
		}
		deepest := math.MaxInt
		switch {
		case d.moves == nil:
			request = "continue"
		case d.moves.IntN(5) == 0:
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

// skip goes to the next event on the line of one that is a little way ahead, and gives it. It gives -1 near the end.
func (d *differential) skip(events []lineEvent, from int) (reached int, err error) {
	const farthest = 12
	ahead := from + 1 + d.moves.IntN(farthest)
	if ahead >= len(events) || events[ahead].Returns {
		return -1, nil
	}
	line := events[ahead].line()
	_, err = d.SetBreakpoints(events[0].File, []dap.SourceBreakpoint{{Line: line}})
	err = errors.Join(err, d.move("continue"))
	_, failure := d.SetBreakpoints(events[0].File, nil)
	return from + 1 + slices.IndexFunc(events[from+1:], func(e lineEvent) bool { return !e.Returns && e.line() == line }), errors.Join(err, failure)
}

func (e lineEvent) line() int {
	line, _ := strconv.Atoi(e.Stack[0][strings.LastIndexByte(e.Stack[0], ':')+1:]) // we wrote it
	return line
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
	for name, value := range locals { // such as an array that was freed before anyone looked
		if d.skips && strings.HasPrefix(value, "<unavailable: ") && strings.Contains(value, "debugBuild") {
			if locals[name] = event.Locals[name]; locals[name] == "" {
				delete(locals, name)
			}
			d.unavailable++
		}
	}
	if !maps.Equal(locals, event.Locals) {
		return errors.Join(err, fmt.Errorf("the locals are\n%v, not\n%v", locals, event.Locals))
	}
	d.stops, d.values = d.stops+1, d.values+len(locals)
	return nil
}
