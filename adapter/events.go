package adapter

import (
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
)

// listener turns what the engine reports into events.
type listener struct{ *session }

func (l listener) Stopped(stop engine.Stop) {
	l.withdrawInterpretedStop()
	if l.interpreter.link != nil {
		l.python.Withdraw(numba.EndStep)
	}
	l.flushRelays()
	l.stop.Stop, l.interpreter.wantsStep = stop, false
	body := dap.StoppedEventBody{Reason: string(stop.Reason), ThreadId: stop.Thread, AllThreadsStopped: true, HitBreakpointIds: stop.Breakpoints}
	if body.Description = stop.Description; stop.Description != "" {
		l.Notice(stop.Description + ".")
	}
	if stop.Exception != nil {
		body.Text, body.Description = stop.Exception.Class, headline(stop.Exception)
	}
	l.send("stopped", body)
}

func (l listener) BreakpointChanged(breakpoint *engine.Breakpoint) {
	l.send("breakpoint", dapio.BreakpointChange{Reason: "changed", Breakpoint: l.describeBreakpoint(breakpoint)})
}

func (l listener) ThreadChanged(id int, started bool) {
	reason := "exited"
	if started {
		reason = "started"
	}
	l.send("thread", dap.ThreadEventBody{Reason: reason, ThreadId: id})
}

func (l listener) Notice(text string) {
	l.send("output", dap.OutputEventBody{Category: "console", Output: text + "\n"})
}

func (l listener) Logged(text string) {
	l.flushRelays()
	l.Notice(text)
}

func (l listener) Ended(exit *backend.Exit) {
	l.stop.clear()
	l.interpreter.suspended, l.interpreter.shown = nil, false
	_ = l.closeRelays() // the output is delivered all the same
	if exit != nil {
		if text := exit.Error(); exit.Signal != 0 || exit.Code < 0 {
			l.Notice(strings.ToUpper(text[:1]) + text[1:] + ".")
		}
		l.send("exited", dap.ExitedEventBody{ExitCode: exit.Code})
	}
	l.send("terminated", nil)
}
