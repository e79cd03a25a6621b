package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/fake"
)

// shouting holds every condition, and prints an expression in capitals.
type shouting struct{}

func (shouting) Holds(*debugger.Query, string) (bool, error) { return true, nil }

func (shouting) Text(_ *debugger.Query, expression string, _ int) (string, error) {
	return strings.ToUpper(expression), nil
}

// stopsAmong gives the numbers of those hits that stop. The two debuggers report them by turns.
func (p *pair) stopsAmong(hits int, breakpoint *debugger.Breakpoint) (stops []int) {
	p.Do(func() {
		for hit := 1; hit <= hits; hit++ {
			from := []*fake.Debugger{p.native, p.interpreter}[hit%2]
			if from.Host.Hit(p.Context(), breakpoint, shouting{}) == debugger.Break {
				stops = append(stops, hit)
			}
		}
	})
	return stops
}

func TestHitsAreCountedTogetherInBothDebuggers(t *testing.T) {
	p := running(t)
	for condition, want := range map[string][]int{
		"": {1, 2, 3, 4, 5}, "3": {3}, "== 3": {3}, "> 3": {4, 5}, ">=3": {3, 4, 5}, "< 3": {1, 2}, "<= 3": {1, 2, 3}, "% 2": {2, 4},
	} {
		breakpoint := p.Break("a.py", debugger.Request{Line: 1, HitCondition: condition})[0]
		if got := p.stopsAmong(5, breakpoint); !slices.Equal(got, want) {
			t.Errorf("%q stops at %v", condition, got)
		}
	}
}

func TestAFlawedHitCountReachesNoDebugger(t *testing.T) {
	p := running(t)
	for _, condition := range []string{"x", "% 0", "-1", "= 2", "99999999999999999999"} {
		breakpoint := p.Break("a.py", debugger.Request{Line: 1, HitCondition: condition})[0]
		if !p.Status(breakpoint).Failed || len(p.native.Breakpoints("a.py"))+len(p.interpreter.Breakpoints("a.py")) > 0 {
			t.Errorf("%q was accepted", condition)
		}
	}
}

func TestABreakpointKeepsItsCountUntilARestart(t *testing.T) {
	p := running(t)
	third := debugger.Request{Line: 1, HitCondition: "3"}
	breakpoint := p.Break("a.py", third)[0]
	p.stopsAmong(2, breakpoint)
	if again := p.Break("a.py", debugger.Request{Line: 2}, third)[1]; again != breakpoint {
		t.Fatalf("it became %+v", again)
	}
	if got := p.stopsAmong(3, breakpoint); !slices.Equal(got, []int{1}) {
		t.Errorf("after two hits, it stops at %v more", got)
	}
	p.Do(func() { p.Must(p.Session.Restart(nil)) })
	if got := p.stopsAmong(3, p.interpreter.Breakpoints("a.py")[1]); !slices.Equal(got, []int{3}) {
		t.Errorf("after a restart, it stops at %v", got)
	}
}

func TestLogMessages(t *testing.T) {
	for message, want := range map[string]string{
		"a {b} c": "a B c", "{{a}} {{{b}}}": "{a} {B}", `{d['}']} {"\"}"}`: `D['}'] "\"}"`, "} {a": "} {a",
	} {
		p := running(t)
		if stops := p.stopsAmong(1, p.Break("a.py", debugger.Request{Line: 1, LogMessage: message})[0]); stops != nil {
			t.Errorf("%q stopped", message)
		}
		p.expect(p.Console(), want)
	}
}

func TestAStatusIsTheBetterOfTheTwoDebuggers(t *testing.T) {
	p := running(t)
	pending, bound := debugger.Status{Message: "not compiled"}, debugger.Status{Bound: true, Line: 7}
	for line, test := range []struct{ native, interpreted, want debugger.Status }{
		{bound, debugger.Status{Bound: true, Line: 8}, bound},
		{pending, bound, bound},
		{pending, debugger.Status{}, pending},
		{pending, debugger.Status{Message: "not installed"}, debugger.Status{Message: "not installed"}},
		{debugger.Status{Failed: true}, bound, debugger.Status{Failed: true}}, // so the interpreter's never gets it
	} {
		p.native.Statuses[line], p.interpreter.Statuses[line] = test.native, test.interpreted
		if got := p.Status(p.Break("a.py", debugger.Request{Line: line})[0]); got != test.want {
			t.Errorf("%+v and %+v make %+v", test.native, test.interpreted, got)
		}
	}
}

func TestARestartEndsDataBreakpoints(t *testing.T) {
	p := running(t)
	data := p.Watch(debugger.Request{Data: &debugger.Datum{Name: "a[0]"}})[0]
	p.Do(func() { p.Must(p.Session.Restart(nil)) })
	if !p.Status(data).Failed || p.native.Breakpoints("data") != nil {
		t.Errorf("it is %+v", p.Status(data))
	}
}
