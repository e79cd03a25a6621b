package session_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/fake"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/session"
	"github.com/dap-numba/dap-numba/internal/session/sessiontest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// pair is a session with two fake debuggers.
type pair struct {
	*sessiontest.Driver
	native, interpreter *fake.Debugger
}

func newPair(t *testing.T) *pair {
	p := &pair{}
	p.Driver = sessiontest.New(t, func(host debugger.Host, _ *launch.Plan, _ backend.Launcher) (*session.Debuggers, error) {
		p.native, p.interpreter = fake.New(), fake.New()
		p.native.Host, p.interpreter.Host = host, host
		return &session.Debuggers{Native: p.native, Interpreter: p.interpreter}, nil
	})
	return p
}

func running(t *testing.T) *pair {
	p := newPair(t)
	p.Launch(map[string]any{"program": "/bin/sh"})
	p.Start()
	p.native.Calls()
	return p
}

func (p *pair) stop(in *fake.Debugger, reason debugger.Reason) {
	p.Do(func() { in.Stop(debugger.Event{Thread: fake.Thread, Reason: reason}) })
}

func (p *pair) expect(got []string, want ...string) {
	p.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		p.Error(diff)
	}
}

const (
	atBreakpoint = "stopped breakpoint 16777216"
	afterStep    = "stopped step 16777216"
)

func TestTheProgramStartsOnceItIsLaunchedAndConfigured(t *testing.T) {
	p := newPair(t)
	p.Launch(map[string]any{"program": "/bin/sh"})
	p.expect(p.native.Calls())
	p.Start()
	p.Start()
	p.expect(p.native.Calls(), "start")

	p = newPair(t)
	p.Start()
	p.Launch(map[string]any{"program": "/bin/sh"})
	p.expect(p.native.Calls(), "start")
}

func TestContinueGoesToTheDebuggerThatStopped(t *testing.T) {
	p := running(t)
	p.stop(p.interpreter, debugger.ReasonBreakpoint)
	p.Resume()
	p.expect(p.interpreter.Calls(), "continue")
	p.stop(p.native, debugger.ReasonBreakpoint)
	p.Resume()
	p.expect(p.native.Calls(), "continue")
	p.expect(p.interpreter.Calls())
}

func TestANativeStopWithdrawsAnInterpretedOne(t *testing.T) {
	p := running(t)
	p.stop(p.interpreter, debugger.ReasonBreakpoint)
	p.stop(p.native, debugger.ReasonBreakpoint)
	p.expect(p.News(), atBreakpoint, "continued", atBreakpoint)
	p.expect(p.interpreter.Calls(), "continue")
}

func TestAnInterpretedStopWaitsForANativeOneAndForAnotherThreadsStep(t *testing.T) {
	p := running(t)
	p.stop(p.native, debugger.ReasonStep)
	p.stop(p.interpreter, debugger.ReasonBreakpoint)
	p.Resume()
	p.native.SteppingOther = true
	p.Do(func() { p.native.Host.Resumed(p.native) })
	p.expect(p.News(), afterStep)
	p.native.SteppingOther = false
	p.Do(func() { p.native.Host.Resumed(p.native) })
	p.expect(p.News(), atBreakpoint)
}

func TestAStepInFromTheInterpreterWaitsForTheNativeTraps(t *testing.T) {
	p := running(t)
	p.stop(p.interpreter, debugger.ReasonBreakpoint)
	p.BeginStep(debugger.Step{Kind: debugger.StepIn})
	p.expect(p.native.Calls(), "join")
	p.expect(p.interpreter.Calls(), "step in")
	p.Do(p.native.Ready)
	p.expect(p.interpreter.Calls(), "continue")
	p.stop(p.interpreter, debugger.ReasonStep)
	p.expect(p.News(), atBreakpoint, afterStep)
	if p.native.Ready != nil {
		t.Error("the native debugger is still in the step")
	}
}

func TestAStepFromOutsideCompiledCodeIsShared(t *testing.T) {
	p := running(t)
	p.Pause()
	p.native.AwaitsEntry = true
	p.BeginStep(debugger.Step{})
	p.expect(p.interpreter.Calls(), "join")
	p.Do(p.interpreter.Ready)
	p.expect(p.native.Calls(), "step over", "continue")
}

func TestTheEndOfAStepThatWasOvertakenIsNotShown(t *testing.T) {
	p := running(t)
	p.stop(p.interpreter, debugger.ReasonBreakpoint)
	p.BeginStep(debugger.Step{})
	p.stop(p.native, debugger.ReasonBreakpoint)
	p.Resume()
	p.stop(p.interpreter, debugger.ReasonStep)
	p.expect(p.News(), atBreakpoint, atBreakpoint)
	p.expect(p.interpreter.Calls(), "step over", "continue", "continue")
}

func TestAStopEndsWithItsDebugger(t *testing.T) {
	p := running(t)
	p.stop(p.interpreter, debugger.ReasonBreakpoint)
	p.Do(func() { p.interpreter.Host.Resumed(p.interpreter) })
	p.expect(p.News(), atBreakpoint, "continued")
}

func TestAnAttachedProgramIsDetachedFromUnlessItIsToBeKilled(t *testing.T) {
	for kill, want := range map[bool]string{false: "detach", true: "close"} {
		p := newPair(t)
		p.Launch(map[string]any{"processId": fake.Thread})
		p.Do(func() { p.Must(p.Session.Close(kill)) })
		p.expect(p.native.Calls(), want)
		p.expect(p.interpreter.Calls(), "close")
	}
}

func TestAPanicEndsOnlyItsOwnGoroutine(t *testing.T) {
	p := running(t)
	p.Do(func() { p.native.Host.Spawn(func() { panic("on purpose") }) })
	p.Session.Wait()
	p.expect(p.Console(), "internal error in dap-numba: on purpose")
	p.Close()
	p.expect(p.native.Calls(), "close")
}

// broken is a debugger that cannot be closed.
type broken struct{ debugger.None }

func (broken) Close() error { panic("on purpose") }

func TestAPanicInClosingOneDebuggerStillDetachesTheOther(t *testing.T) {
	native := fake.New()
	p := &pair{Driver: sessiontest.New(t, func(debugger.Host, *launch.Plan, backend.Launcher) (*session.Debuggers, error) {
		return &session.Debuggers{Native: native, Interpreter: broken{}}, nil
	})}
	p.Launch(map[string]any{"processId": fake.Thread})
	p.Do(func() {
		if p.Session.Close(false) == nil {
			t.Error("the panic was not reported")
		}
	})
	p.expect(native.Calls(), "detach")
}
