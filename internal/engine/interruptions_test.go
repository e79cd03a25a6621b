package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/fake"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

func TestAPauseShowsTheThreadNearestToTheUsersCode(t *testing.T) {
	b := debug(t, fake.Functions{
		"main":    func(t *fake.Thread) { t.Call("library") },
		"library": func(t *fake.Thread) { t.Join(t.Start("worker", 0)) },
		"worker":  spinning(31),
	})
	b.resume()
	b.awaitSpin()
	b.Pause()
	b.await("pause worker:31")
	b.release()
	b.run("exited 0")
}

func TestAPauseEndsAStep(t *testing.T) {
	b := debug(t, fake.Functions{"main": calling(1, "inner"), "inner": spinning(21)})
	b.runTo(1, "main:1")
	b.BeginStep(debugger.Step{})
	b.awaitSpin()
	b.Pause()
	b.await("pause inner:21 main:1")
	b.release()
	b.run("exited 0")
}

// scanAt leaves the program in a scan that never ends.
func (b *bench) scanAt(request debugger.Request) {
	b.breakAt(request)
	b.resume()
	<-b.toy.scanning
}

func TestAPauseInterruptsACondition(t *testing.T) {
	b := debug(t, counting(2))
	b.scanAt(debugger.Request{Line: 2, Condition: "scan"})
	b.Pause()
	b.await("pause main:2")
	b.local("n", "1")
	b.console(`The condition "scan" was interrupted, so it may or may not hold here.`)
	b.breakAt(debugger.Request{Line: 2, Condition: "n == 2"})
	b.run("breakpoint main:2")
}

func TestNoThreadPassesAnInterruptedCondition(t *testing.T) {
	b := debug(t, inStep(lines(31)))
	b.scanAt(debugger.Request{Line: 31, Condition: "scan"})
	b.Pause()
	b.await("pause worker:31")
	b.run("pause worker:31")
	b.local("n", "2")
	b.run("exited 0")
}

func TestAPauseInterruptsALogpoint(t *testing.T) {
	b := debug(t, counting(1))
	b.scanAt(debugger.Request{Line: 2, LogMessage: "{n} {scan}"})
	b.Pause()
	b.await("pause main:2")
	b.console("1 <unavailable: cancelled>")
}

func TestBreakpointsCanBeChangedDuringARuntimesBuild(t *testing.T) {
	b := debug(t, counting(1))
	built := make(chan struct{})
	b.toy.built = built
	b.scanAt(at(1))
	b.breakAt(at(3))
	close(built)
	b.await("breakpoint main:3")
}

func TestADetachCancelsARuntimesBuild(t *testing.T) {
	b := attach(t, counting(1))
	b.toy.built = make(chan struct{})
	b.scanAt(at(1))
	b.Close()
	b.expectUnharmed()
}

func TestRemovingABreakpointEndsItsCondition(t *testing.T) {
	b := debug(t, counting(1))
	b.scanAt(debugger.Request{Line: 2, Condition: "scan"})
	b.breakAt(at(3))
	b.await("breakpoint main:3")
	b.console()
}

func TestTerminateInterruptsACondition(t *testing.T) {
	b := debug(t, counting(2))
	b.scanAt(debugger.Request{Line: 2, Condition: "scan"})
	b.Do(b.Session.Terminate)
	b.await("exited 143")
}

// expectUnharmed runs a process that has been let go to its end.
func (b *bench) expectUnharmed() {
	b.Helper()
	stop, err := b.process.Continue()
	exit, _ := errors.AsType[*backend.Exit](err)
	if exit == nil || exit.Code != 0 {
		b.Errorf("the program came to %+v, %v", stop, err)
	}
}

func TestADetachInterruptsACondition(t *testing.T) {
	b := attach(t, counting(2))
	b.scanAt(debugger.Request{Line: 2, Condition: "scan"})
	b.Close()
	b.expectUnharmed()
}

func TestADetachLeavesARunningProgram(t *testing.T) {
	b := attach(t, fake.Functions{"main": spinning(1)})
	b.breakAt(at(2))
	b.resume()
	b.awaitSpin()
	b.Close()
	b.release()
	b.expectUnharmed()
}

func TestARunningProgramIsAskedToRestAndIsKilledEvenIfItDoesNot(t *testing.T) {
	b := debug(t, fake.Functions{"main": spinning(1)})
	b.resume()
	b.awaitSpin()
	b.process.ignoresInterrupts.Store(true)
	b.Close()
	if asked, left := b.process.interrupts.Load(), b.process.Threads(); asked != 1 || left != nil {
		t.Errorf("it was asked %d times, and has the threads %v", asked, left)
	}
}

func TestAPanicInARuntimePausesTheProgram(t *testing.T) {
	b := debug(t, counting(2))
	b.breakAt(at(2))
	b.toy.panics = true
	b.run("pause main:2")
	b.console("The program was paused after an internal error in dap-numba: on purpose")
	b.run("breakpoint main:2")
}

func TestAPanicInTheBackendTakesTheTrapsOut(t *testing.T) {
	b := attach(t, counting(2))
	b.breakAt(at(2))
	b.run("breakpoint main:2")
	b.process.panicsNextRun.Store(true)
	b.run("lost")
	if console := b.Console(); len(console) != 1 || !strings.Contains(console[0], "detached from it: internal error") {
		t.Errorf("the console has %q", console)
	}
	b.expectUnharmed()
}
