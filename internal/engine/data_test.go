package engine_test

import (
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend/fake"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/session"
)

var writing = fake.Functions{"main": func(t *fake.Thread) {
	t.Line(1)
	for line := 2; line <= 4; line++ {
		t.Line(line)
		t.Set("g", uint64(line))
		t.Idle()
	}
}}

func TestADataBreakpointStopsOnTheLineThatWrote(t *testing.T) {
	b := debug(t, writing)
	b.runTo(1, "main:1")
	b.status(b.watchG(debugger.Request{}), debugger.Status{Bound: true})
	b.run("data breakpoint main:2")
	b.console("g changed from 0 to 2.")
}

func TestTheOldValueFollowsWritesThatDidNotStop(t *testing.T) {
	b := debug(t, writing)
	b.runTo(1, "main:1")
	b.watchG(debugger.Request{Condition: "g >= 3"})
	b.run("data breakpoint main:3")
	b.Query(func(_ *session.Control, q *debugger.Query) {
		environment, err := q.Stop.Environment(q, 0)
		b.Must(err)
		_, err = environment.Assign(q, "g", "7")
		b.Must(err)
	})
	b.run("data breakpoint main:4")
	b.console("g changed from 2 to 3.", "g changed from 7 to 4.")
}

func TestThreadsThatWriteTogetherAreGivenNoOldValue(t *testing.T) {
	b := debug(t, inStep(func(t *fake.Thread) {
		t.Line(31)
		t.Set("g", 7)
		t.Idle()
	}))
	b.runTo(31, "worker:31")
	b.watchG(debugger.Request{})
	b.run("data breakpoint worker:31")
	b.run("data breakpoint worker:31")
	const both = "g was accessed by several threads at once, and is now 7."
	b.console(both, both)
}
