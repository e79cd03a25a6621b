package adapter

import (
	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/session"
)

// events turns what the session reports into events.
type events struct {
	*client
	out     *outbox
	sources *sources
}

var _ session.Client = events{}

// Output does not wait for the lock, so that the program's and our own stay in order.
func (e events) Output(category, text string) {
	e.out.sendNow("output", dap.OutputEventBody{Category: category, Output: text})
}

func (e events) Started(process session.Process) {
	body := dap.ProcessEventBody{Name: process.Name, SystemProcessId: process.PID, IsLocalProcess: !process.IsCore, StartMethod: "launch"}
	if process.IsAttach {
		body.StartMethod = "attach"
	}
	e.out.raise("process", body)
}

func (e events) Stopped(stop debugger.Event) {
	body := dap.StoppedEventBody{Reason: string(stop.Reason), Description: stop.Description, ThreadId: stop.Thread, AllThreadsStopped: true}
	for _, breakpoint := range stop.Breakpoints {
		body.HitBreakpointIds = append(body.HitBreakpointIds, breakpoint.ID)
	}
	if stop.Mistake != "" {
		body.Description, body.Text = stop.Mistake, stop.Mistake
	}
	if stop.Exception != nil {
		body.Text, body.Description = stop.Exception.Class, headline(stop.Exception)
	}
	e.out.raise("stopped", body)
}

func (e events) Continued(thread int) {
	e.out.raise("continued", dap.ContinuedEventBody{ThreadId: thread, AllThreadsContinued: true})
}

func (e events) BreakpointChanged(breakpoint *debugger.Breakpoint, status debugger.Status) {
	described := describeBreakpoint(e.client, e.sources, breakpoint, status)
	e.out.raise("breakpoint", dapio.BreakpointChange{Reason: "changed", Breakpoint: described})
}

func (e events) ThreadChanged(id int, started bool) {
	reason := "exited"
	if started {
		reason = "started"
	}
	e.out.raise("thread", dap.ThreadEventBody{Reason: reason, ThreadId: id})
}

func (e events) Checked(summary check.Summary) {
	for i, count := range summary.Counts {
		summary.Counts[i].File = e.sources.nameOf(count.File)
		summary.Counts[i].Line = e.lineToClient(count.Line)
	}
	e.out.raise(dapio.CheckedEvent, summary)
	if !e.isHeadless() { // which has a summary of its own
		for _, what := range summary.Unchecked {
			e.Output("console", "Not checked: "+what+"\n")
		}
	}
}

func (e events) Exited(code int) { e.out.raise("exited", dap.ExitedEventBody{ExitCode: code}) }

func (e events) Terminated() { e.out.raise("terminated", nil) }
