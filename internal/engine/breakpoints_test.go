package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend/fake"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

func TestABreakpointStopsAtEveryPassUntilItIsRemoved(t *testing.T) {
	b := debug(t, counting(5))
	set := b.breakAt(at(2))
	b.run("breakpoint main:2")
	b.run("breakpoint main:2")
	b.local("n", "2")
	if !slices.Equal(b.stop.Breakpoints, set) {
		t.Errorf("the stop is for %v", b.stop.Breakpoints)
	}
	b.breakAt()
	b.run("exited 0")
}

func TestAFunctionBreakpointSharesItsStopWithOneOnTheLine(t *testing.T) {
	b := debug(t, nested)
	b.Break("", debugger.Request{Function: "outer"}, debugger.Request{Function: "inner"})
	b.breakAt(at(21))
	b.run("function breakpoint outer:11 main:1")
	b.run("breakpoint inner:21 outer:11 main:1")
	if len(b.stop.Breakpoints) != 2 {
		t.Errorf("the stop is for %v", b.stop.Breakpoints)
	}
	b.run("exited 0")
}

func TestAHitCountCountsThePassesAtWhichTheConditionHolds(t *testing.T) {
	b := debug(t, counting(12))
	b.breakAt(debugger.Request{Line: 2, Condition: "n % 2 == 0", HitCondition: "% 3"})
	b.run("breakpoint main:2")
	b.local("n", "6")
	b.run("breakpoint main:2")
	b.local("n", "12")
}

func TestALogpointWritesAndGoesOn(t *testing.T) {
	b := debug(t, counting(3))
	b.breakAt(debugger.Request{Line: 2, Condition: "n > 1", LogMessage: "{n * 10} {nope}"})
	b.run("exited 0")
	const nope = " <unavailable: no variable named nope is in scope>"
	b.console("20"+nope, "30"+nope)
}

func TestAConditionThatFailsStopsAndSaysWhy(t *testing.T) {
	b := debug(t, counting(3))
	b.breakAt(debugger.Request{Line: 2, Condition: "nope"}, debugger.Request{Line: 1, Condition: "panic"})
	b.run("breakpoint main:1")
	b.run("breakpoint main:2")
	b.console(
		`The condition "panic" cannot be evaluated: internal error in dap-numba: on purpose`,
		`The condition "nope" cannot be evaluated: no variable named nope is in scope`,
	)
}

func TestThreadsThatHitTogetherAreShownInTurnWithoutMoving(t *testing.T) {
	b := debug(t, inStep(lines(31, 32)))
	b.breakAt(at(31))
	b.run("breakpoint worker:31")
	first := b.stop.Thread
	b.run("breakpoint worker:31")
	b.local("n", "2")
	if stack := b.stack(first); !slices.Equal(stack, []string{"worker:31"}) {
		t.Errorf("the first thread has moved to %v", stack)
	}
	b.run("exited 0")
}

func TestAQueuedStopGoesWithItsBreakpoint(t *testing.T) {
	b := debug(t, inStep(lines(31, 32)))
	b.runTo(31, "worker:31")
	b.run("exited 0")
}

var loading = fake.Functions{"late": lines(51), "later": lines(51), "main": func(t *fake.Thread) {
	t.Line(1)
	t.Load("later")
	t.Load("late")
	t.Line(2)
	t.Call("late")
	t.Unload("late")
	t.Line(3)
	t.Call("later")
}}

func TestABreakpointBindsAsItsCodeIsLoadedAndStaysBound(t *testing.T) {
	b := debug(t, loading)
	late := b.breakAt(at(51), at(1))[0]
	b.run("breakpoint main:1")
	b.status(late, debugger.Status{Message: "not loaded yet"})
	b.run("breakpoint late:51 main:2")
	b.status(late, debugger.Status{Bound: true, Line: 51})
	b.run("breakpoint later:51 main:3")
	b.run("exited 0")
	b.status(late, debugger.Status{Bound: true, Line: 51})
}

func TestAFunctionInSeveralModulesIsShownInTheFirstThatWasLoaded(t *testing.T) {
	b := debug(t, loading)
	b.runTo(2, "main:2")
	for range 50 { // since the order of a map would sometimes be right
		b.status(b.Break("", debugger.Request{Function: everywhere})[0], debugger.Status{Bound: true, Line: len("later")})
	}
}

func TestBreakpointsThatNeverBindFail(t *testing.T) {
	b := debug(t, counting(1))
	set := b.breakAt(at(51), at(71))
	b.status(set[1], debugger.Status{Failed: true, Message: "There is no line 71: the file has 70."})
	b.run("exited 0")
	b.status(set[0], debugger.Status{Failed: true, Message: "never loaded"})
}

func TestABreakpointCanBeSetWhileTheProgramRuns(t *testing.T) {
	b := debug(t, fake.Functions{"main": func(t *fake.Thread) {
		t.Set("h", 1)
		for {
			t.Line(1)
		}
	}})
	b.resume()
	b.awaitSpin()
	b.breakAt(at(1))
	b.await("breakpoint main:1")
}

func TestBreakpointsBindAgainAfterAnExec(t *testing.T) {
	b := debug(t, fake.Functions{"main": func(t *fake.Thread) {
		t.Line(1)
		if len(t.Args()) == 0 {
			t.Exec("again")
		}
	}})
	b.breakAt(at(1))
	b.run("breakpoint main:1")
	data := b.watchG(debugger.Request{})
	b.run("breakpoint main:1")
	b.status(data, debugger.Status{Failed: true, Message: "The program has replaced itself with another."})
}

func TestATrapThatCannotBePlantedIsReportedAndTriedAgain(t *testing.T) {
	b := debug(t, fake.Functions{"main": lines(1, 2, 3, 2)})
	b.process.refusedTrap.Store(b.toy.executable.Address("main", 2))
	refused := b.breakAt(at(2), at(1))[0]
	b.run("breakpoint main:1")
	b.breakAt(at(2), at(3))
	b.run("breakpoint main:3")
	b.status(refused, debugger.Status{Message: "The program may not stop here: no room."})
	b.console("A breakpoint or step may be missed: no room")

	b.process.refusedTrap.Store(0)
	b.breakAt(at(2))
	b.run("breakpoint main:2")
	b.status(refused, debugger.Status{Bound: true, Line: 2})
}

func TestAGuardIsThereOnlyWhileNothingElseNeedsItsSite(t *testing.T) {
	b := debug(t, counting(9))
	expectGuard := func(want bool) {
		t.Helper()
		const jump = 0xe9
		opcode := make([]byte, 1)
		b.Must(b.process.ReadMemory(opcode, b.toy.executable.Address("main", 2)-5))
		if (opcode[0] == jump) != want {
			t.Errorf("the instruction before the site begins with %#x", opcode[0])
		}
	}
	conditional := debugger.Request{Line: 2, Condition: "n % 2 == 0"}
	b.breakAt(conditional)
	b.run("breakpoint main:2")
	expectGuard(true)
	b.over("step main:2")
	expectGuard(false)
	b.run("breakpoint main:2")
	expectGuard(true)
	b.breakAt(conditional, at(2))
	b.run("breakpoint main:2")
	expectGuard(false)
}

func TestAnExceptionStopsOnlyWithItsFilter(t *testing.T) {
	b := debug(t, fake.Functions{"main": calling(1, "inner"), "inner": lines(raiseLine, 22, raiseLine)})
	b.runTo(22, "inner:22 main:1")
	b.Do(func() { b.Session.Breakpoints().SetExceptionFilters(debugger.ExceptionFilters{Raised: true}) })
	b.run("exception inner:29 main:1")
}

func TestACrashStopsOnceAndThenEndsTheProgram(t *testing.T) {
	b := debug(t, fake.Functions{"main": func(t *fake.Thread) {
		t.Line(1)
		t.Store(64, 1)
	}})
	b.run("exception main:1")
	if crash := b.stop.Exception; crash.Class != "SIGSEGV" || !strings.HasSuffix(crash.Message, "access at 0x40") {
		t.Errorf("the crash is %+v", crash)
	}
	b.run("exited 139")
}
