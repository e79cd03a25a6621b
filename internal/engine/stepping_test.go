package engine_test

import (
	"slices"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend/fake"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/session"
)

var nested = fake.Functions{"main": calling(1, "outer"), "outer": calling(11, "inner"), "inner": func(t *fake.Thread) {
	t.Line(21)
	t.Line(22)
	t.Registers[result] = 42
}}

func TestAStepOverPassesACall(t *testing.T) {
	b := debug(t, nested)
	b.runTo(1, "main:1")
	b.over("step main:2")
	b.over("exited 0")
}

func TestAStepOffTheEndComesToTheCallersNextLine(t *testing.T) {
	b := debug(t, nested)
	b.runTo(22, "inner:22 outer:11 main:1")
	b.over("step outer:12 main:1")
	b.in("step main:2")
}

func TestAStepInEntersACall(t *testing.T) {
	b := debug(t, nested)
	b.runTo(1, "main:1")
	b.in("step outer:11 main:1")
	b.in("step inner:21 outer:11 main:1")
	b.in("step inner:22 outer:11 main:1")
}

func TestAStepOutStopsInTheCallingLineWithTheResult(t *testing.T) {
	b := debug(t, nested)
	b.runTo(21, "inner:21 outer:11 main:1")
	b.out("step outer:11 main:1")
	b.local("(return) inner", "42")
	b.over("step outer:12 main:1")
}

func TestStepsPassThroughLibraries(t *testing.T) {
	b := debug(t, fake.Functions{"main": calling(1, "library"), "library": calling(1, "inner"), "inner": lines(21)})
	b.runTo(1, "main:1")
	b.in("step inner:21 main:1")
	b.out("step main:1")
}

func TestAStepComesBackToItsOwnLineInALoop(t *testing.T) {
	b := debug(t, counting(2))
	b.runTo(2, "main:2")
	b.over("step main:2")
	b.local("n", "2")
	b.over("step main:3")
}

var recursive = fake.Functions{"main": calling(1, "inner"), "inner": func(t *fake.Thread) {
	t.Line(21)
	t.Registers[argument]++
	if t.Registers[argument] < 4 {
		t.Call("inner")
	}
	t.Line(22)
}}

func TestAStepOverPassesDeeperCallsOfItsOwnFunction(t *testing.T) {
	b := debug(t, recursive)
	b.runTo(21, "inner:21 main:1")
	b.over("step inner:22 main:1")
}

func TestAStepOutLeavesOneCallOfARecursion(t *testing.T) {
	b := debug(t, recursive)
	b.runTo(21, "inner:21 main:1")
	b.in("step inner:21 inner:21 main:1")
	b.out("step inner:21 main:1") // two deeper calls have returned to the same address meanwhile
	b.local("n", "4")
}

func TestABreakpointInACallEndsAStepOverIt(t *testing.T) {
	b := debug(t, nested)
	b.runTo(1, "main:1")
	b.breakAt(at(22))
	b.over("breakpoint inner:22 outer:11 main:1")
	b.run("exited 0")
}

func TestAStepOutlastsHitsThatAreNoStops(t *testing.T) {
	b := debug(t, nested)
	b.runTo(1, "main:1")
	b.breakAt(debugger.Request{Line: 21, LogMessage: "passed"}, debugger.Request{Line: 2, Condition: "n == 9"})
	b.over("step main:2")
	b.console("passed")
}

func TestAStepKeepsToItsThread(t *testing.T) {
	b := debug(t, inStep(func(t *fake.Thread) {
		t.Line(31)
		if t.Registers[argument] == 1 { // so that the other, whose stack is higher, comes to the line first
			t.Idle()
			t.Idle()
		}
		t.Line(32)
	}))
	b.breakAt(debugger.Request{Line: 31, Condition: "n == 1"})
	b.run("breakpoint worker:31")
	b.over("step worker:32")
	b.local("n", "1")
}

func TestTheSteppedThreadIsShownBeforeAnothersBreakpoint(t *testing.T) {
	b := debug(t, inStep(lines(31, 32)))
	b.breakAt(debugger.Request{Line: 31, Condition: "n == 2"}, debugger.Request{Line: 32, Condition: "n == 1"})
	b.run("breakpoint worker:31")
	b.over("step worker:32")
	b.local("n", "2")
	b.run("breakpoint worker:32")
	b.local("n", "1")
}

// Three work-items take their turns on one thread, up to a barrier after line 42 and then from it.
var group = fake.Functions{"main": calling(1, "kernel"), "kernel": func(t *fake.Thread) {
	for _, region := range []fake.Function{lines(41, 42), lines(lastLine)} {
		for item := range uint64(3) {
			t.Registers[workItem], t.Registers[argument] = item+1, item+1
			region(t)
		}
	}
	t.Line(finishedLine)
	t.Registers[workItem] = 0
}}

func TestAStepKeepsToItsWorkItemAcrossABarrier(t *testing.T) {
	b := debug(t, group)
	b.breakAt(debugger.Request{Line: 41, Condition: "n >= 2"})
	b.run("breakpoint kernel:41 main:1")
	b.over("step kernel:42 main:1")
	b.over("step kernel:43 main:1") // the third has passed the breakpoint meanwhile
	b.local("n", "2")
}

func TestAStepFromAWorkItemsLastLineComesToAnothersBreakpoint(t *testing.T) {
	b := debug(t, group)
	b.breakAt(at(lastLine))
	b.run("breakpoint kernel:43 main:1")
	b.over("breakpoint kernel:43 main:1")
	b.local("n", "2")
}

func TestAStepToAWorkItemsEndIsOver(t *testing.T) {
	b := debug(t, group)
	b.breakAt(debugger.Request{Line: lastLine, Condition: "n == 3"})
	b.run("breakpoint kernel:43 main:1")
	b.over("exited 0")
}

func TestInlinedCallsAreSteppedLikeOthers(t *testing.T) {
	b := debug(t, fake.Functions{"main": func(t *fake.Thread) {
		for line := 1; line <= 3; line++ {
			t.Line(line)
			t.Registers[callLine] = uint64(line)
			lines(61, 62)(t)
		}
	}})
	b.runTo(1, "main:1")
	b.over("step main:2")
	b.in("step helper:61 main:2")
	b.out("step main:3")
}

func TestAStepFromOutsideTheUsersCodeEndsWhereThatIsEntered(t *testing.T) {
	b := debug(t, fake.Functions{
		"main":    func(t *fake.Thread) { t.Join(t.Start("library", 0)) },
		"library": func(t *fake.Thread) { spinning(1)(t); t.Call("inner") },
		"inner":   lines(21),
	})
	b.resume()
	b.awaitSpin()
	b.Pause()
	b.await("pause main:0")
	b.release()
	b.BeginStep(debugger.Step{Thread: b.process.Threads()[1], Kind: debugger.StepOut})
	b.await("step inner:21")
}

func TestAStepEntersCodeThatIsLoadedDuringIt(t *testing.T) {
	b := debug(t, fake.Functions{"late": lines(51), "main": func(t *fake.Thread) {
		t.Line(1)
		t.Load("late")
		t.Call("late")
	}})
	b.runTo(1, "main:1")
	b.in("step late:51 main:1")
}

func TestAnInstructionStepMovesOneThread(t *testing.T) {
	b := debug(t, inStep(lines(31, 32)))
	b.breakAt(debugger.Request{Line: 31, Condition: "n == 1"})
	b.run("breakpoint worker:31")
	b.BeginStep(debugger.Step{ByInstruction: true})
	b.await("step worker:32")
	if other := b.stack(b.stop.Thread + 1); !slices.Equal(other, []string{"worker:31"}) {
		t.Errorf("the other thread is at %v", other)
	}
}

func TestAStepThatFailsLeavesTheStop(t *testing.T) {
	b := debug(t, nested)
	b.runTo(1, "main:1")
	b.Query(func(control *session.Control, q *debugger.Query) {
		if control.Step(q, debugger.Step{Thread: 1}) == nil {
			t.Error("a thread that does not exist was stepped")
		}
	})
	b.over("step main:2")
}

func TestAStepsTrapsAreLiftedAfterIt(t *testing.T) {
	b := debug(t, nested)
	b.breakAt(at(1), at(2))
	b.run("breakpoint main:1")
	before := b.process.Traps()
	b.in("step outer:11 main:1")
	b.run("breakpoint main:2")
	if after := b.process.Traps(); !slices.Equal(before, after) {
		t.Errorf("the traps were %x, and are %x", before, after)
	}
}

func TestStopOnEntry(t *testing.T) {
	b := prepare(t, nested)
	b.Launch(map[string]any{"program": b.main, "stopOnEntry": true})
	b.run("entry main:1")
	b.run("exited 0")
}

func TestAStepThatAnyThreadMayEndIsOverForAll(t *testing.T) {
	b := prepare(t, inStep(lines(31)))
	b.Launch(map[string]any{"program": b.main, "stopOnEntry": true})
	b.run("entry worker:31")
	b.run("exited 0")
}
