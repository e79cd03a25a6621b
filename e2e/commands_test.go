package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

type (
	profileKey  struct{}
	scenarioKey struct{}
	testKey     struct{}
)

// scenario is one script's session. README.md in this folder lists the commands.
type scenario struct {
	*editor
	script *testscript.TestScript
	// requested holds each breakpoint's id, by its marker or its function's name.
	requested map[string]int
	parents   []*editor
	job       *job
	// unanswered is the request that the console is still running.
	unanswered int
}

type scenarioCommand func(s *scenario, args []string) error

func scenarioCommands() map[string]func(*testscript.TestScript, bool, []string) {
	moves := func(request string) scenarioCommand {
		return func(s *scenario, _ []string) error { return s.move(request) }
	}
	commands := map[string]scenarioCommand{
		"launch": (*scenario).launch, "break": (*scenario).setBreakpoints, "break-function": (*scenario).setFunctionBreakpoints,
		"catch": (*scenario).catch, "request": (*scenario).request, "disconnect": (*scenario).disconnect,
		"continue": moves("continue"), "next": moves("next"), "step-in": moves("stepIn"), "step-out": moves("stepOut"),
		"resume": func(s *scenario, _ []string) error { return s.proceed("continue") },
		"settle": func(s *scenario, _ []string) error { return s.settle() },
		"pause":  moves("pause"), "frame": (*scenario).selectFrame,
		"at": (*scenario).at, "reason": (*scenario).reason, "stack": (*scenario).stack, "exception": (*scenario).exception,
		"breakpoint": (*scenario).breakpoint, "output": (*scenario).awaitOutput, "printed": (*scenario).printed, "exits": (*scenario).exits,
		"value": (*scenario).value, "type": (*scenario).typeOf, "rows": (*scenario).rows, "eval": (*scenario).eval,
		"console": (*scenario).console, "set": (*scenario).set,
		"attach": (*scenario).attach, "restart": (*scenario).restart, "child": (*scenario).enterChild, "adapter": (*scenario).useAdapter,
		"connect": (*scenario).connect, "send": (*scenario).sendRaw, "kill-adapter": (*scenario).killAdapter, "gone": (*scenario).gone,
		"job": (*scenario).startJob, "job-says": (*scenario).jobSays, "job-hears": (*scenario).jobHears,
		"job-signal": (*scenario).signalJob, "job-exits": (*scenario).jobExits,
		"watch": (*scenario).watch, "address": (*scenario).addressOf, "disassembly": (*scenario).disassembly, "instruction": (*scenario).stepInstruction,
		"events": (*scenario).events, "step-into": (*scenario).stepInto,
		"hover": (*scenario).hover, "answers": (*scenario).answers, "lines": (*scenario).lines, "keep": (*scenario).keep,
		"begins": (*scenario).begins, "cancel": (*scenario).cancel, "ended": (*scenario).ended, "main-thread": (*scenario).selectMainThread,
		"open":      (*scenario).open,
		"each-item": (*scenario).eachItem,
		"oracle":    func(s *scenario, args []string) error { return s.compareLocals(s.script.MkAbs(args[0])) },
	}
	wrapped := map[string]func(*testscript.TestScript, bool, []string){"unmet": unmet}
	for name, command := range commands {
		wrapped[name] = func(script *testscript.TestScript, negated bool, args []string) {
			switch err := command(scenarioOf(script, name), args); {
			case negated && err == nil:
				script.Fatalf("unexpected success")
			case negated:
				_, _ = fmt.Fprintln(script.Stderr(), err)
			default:
				script.Check(err)
			}
		}
	}
	return wrapped
}

// unmet ends a scenario that needs something which this machine lacks.
func unmet(script *testscript.TestScript, _ bool, args []string) {
	t, _ := script.Value(testKey{}).(testscript.T)
	if testenv.InCI() {
		script.Fatalf("CI needs %s", args[0])
	}
	t.Skip("needs " + args[0]) //nolint:forbidigo // as testenv.Missing does
}

// scenarioOf begins a session for the first command that needs one.
func scenarioOf(script *testscript.TestScript, command string) *scenario {
	s, _ := script.Value(scenarioKey{}).(*scenario)
	s.script = script
	if s.editor == nil && !strings.HasPrefix(command, "job") && !slices.Contains([]string{"adapter", "connect", "gone", "send", "ended"}, command) {
		script.Check(s.useAdapter([]string{binary}))
	}
	return s
}

// lineOf finds a marker such as @here, or takes a number.
func (s *scenario) lineOf(file, marker string) (int, error) {
	if number, err := strconv.Atoi(marker); err == nil {
		return number, nil
	}
	text, err := source.ReadText(file)
	pattern := regexp.MustCompile(regexp.QuoteMeta(marker) + `(\s|$)`)
	if i := slices.IndexFunc(strings.Split(text, "\n"), pattern.MatchString); i >= 0 {
		return i + 1, nil
	}
	return 0, errors.Join(err, fmt.Errorf("%s has no %s", file, marker))
}

func (s *scenario) setBreakpoints(args []string) error {
	file, wanted := s.script.MkAbs(args[0]), []dap.SourceBreakpoint{}
	for _, arg := range args[1:] {
		marker, message, _ := strings.Cut(arg, " log ")
		marker, hits, _ := strings.Cut(marker, " hits ")
		marker, condition, _ := strings.Cut(marker, " if ")
		line, err := s.lineOf(file, marker)
		if err != nil {
			return err
		}
		wanted = append(wanted, dap.SourceBreakpoint{Line: line, Condition: condition, HitCondition: hits, LogMessage: message})
	}
	set, err := s.SetBreakpoints(file, wanted)
	s.remember(args[1:], set)
	return err
}

func (s *scenario) setFunctionBreakpoints(args []string) error {
	wanted := []dap.FunctionBreakpoint{}
	for _, name := range args {
		wanted = append(wanted, dap.FunctionBreakpoint{Name: name})
	}
	set, err := s.SetFunctionBreakpoints(wanted)
	s.remember(args, set)
	return err
}

func (s *scenario) remember(names []string, set []dapio.Breakpoint) {
	for i, breakpoint := range set {
		s.requested[names[i]], s.breakpoints[breakpoint.Id] = breakpoint.Id, breakpoint
	}
}

func (s *scenario) catch(args []string) error {
	return s.Call("setExceptionBreakpoints", dap.SetExceptionBreakpointsArguments{Filters: args}, nil)
}

// request sends a command with JSON, in which THREAD, FRAME, LOCALS and REF(path) stand for numbers.
func (s *scenario) request(args []string) (err error) {
	var arguments, body json.RawMessage
	if len(args) > 1 {
		text := regexp.MustCompile(`REF\([^)]*\)`).ReplaceAllStringFunc(args[1], func(match string) string {
			row, _, failure := s.find(match[4 : len(match)-1])
			err = errors.Join(err, failure)
			return strconv.Itoa(row.VariablesReference)
		})
		if strings.Contains(text, "LOCALS") {
			locals, failure := s.scope("Locals")
			text, err = strings.ReplaceAll(text, "LOCALS", strconv.Itoa(locals.VariablesReference)), errors.Join(err, failure)
		}
		arguments = []byte(strings.NewReplacer("THREAD", strconv.Itoa(s.stop.ThreadId), "FRAME", strconv.Itoa(s.frame.Id)).Replace(text))
	}
	s.script.Check(err)
	s.configured = s.configured || args[0] == "configurationDone"
	if err := s.Call(args[0], arguments, &body); err != nil {
		return err
	}
	_, err = fmt.Fprintln(s.script.Stdout(), string(body))
	return err
}

// events puts the bodies of those with a name in stdout.
func (s *scenario) events(args []string) error {
	stdout := s.script.Stdout() // even if there are none
	for _, body := range s.bodies[args[0]] {
		if _, err := fmt.Fprintln(stdout, string(body)); err != nil {
			return err
		}
	}
	return nil
}

// stepInto takes a target's label.
func (s *scenario) stepInto(args []string) error {
	var offered dap.StepInTargetsResponseBody
	if err := s.Call("stepInTargets", dap.StepInTargetsArguments{FrameId: s.frame.Id}, &offered); err != nil {
		return err
	}
	i := slices.IndexFunc(offered.Targets, func(target dap.StepInTarget) bool { return target.Label == args[0] })
	if i < 0 {
		return fmt.Errorf("the targets are %v", offered.Targets)
	}
	s.frames = nil
	if err := s.Call("stepIn", dap.StepInArguments{ThreadId: s.stop.ThreadId, TargetId: offered.Targets[i].Id}, nil); err != nil {
		return err
	}
	return s.settle()
}

func (s *scenario) selectFrame(args []string) error {
	level, err := strconv.Atoi(args[0])
	s.frame = s.sourceFrames()[level]
	return err
}

func (s *scenario) set(args []string) error {
	row, parent, err := s.find(args[0])
	s.script.Check(err)
	var shown dap.SetVariableResponseBody
	if s.Profile.SortsRows { // nvim-dap prefers this request
		err = s.Call("setExpression", dap.SetExpressionArguments{Expression: row.EvaluateName, Value: args[1], FrameId: s.frame.Id}, &shown)
	} else {
		err = s.Call("setVariable", dap.SetVariableArguments{VariablesReference: parent.VariablesReference, Name: row.Name, Value: args[1]}, &shown)
	}
	if err != nil {
		return err
	}
	// Through the reference that the editor still holds.
	if row, _, err = s.child(parent, row.Name); err != nil {
		return err
	}
	return same(row.Value, shown.Value)
}

func (s *scenario) fileOf(frame dap.StackFrame) string {
	if frame.Source == nil {
		return ""
	}
	return filepath.Clean(frame.Source.Path)
}
