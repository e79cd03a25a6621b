package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/untraced"
	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

// host is what one run's debuggers report to.
type host struct {
	*workers
	client      Client
	breakpoints *Breakpoints
	streams     *streams
	rules       *rules
	control     *Control // nil until the debuggers exist, and none reports a stop before
	threads     map[int]bool
	// launcher is nil unless the process is one that a launcher has started.
	launcher *untraced.Adopted
	ended    chan struct{} // closed once the client has been told so
	isClosed bool
}

var _ debugger.Host = (*host)(nil)

func newHost(s *shared, streams *streams) *host {
	h := &host{workers: s.workers, client: s.client, breakpoints: s.breakpoints, streams: streams, threads: map[int]bool{}, ended: make(chan struct{})}
	h.rules = newRules(s.stops, s.breakpoints, h.Notice)
	return h
}

func (h *host) reportTo(control *Control) { h.control = control }

func (h *host) Hit(ctx context.Context, breakpoint *debugger.Breakpoint, frame debugger.Evaluator) debugger.Verdict {
	return h.rules.apply(ctx, breakpoint, frame)
}

func (h *host) Stopped(from debugger.Debugger, event debugger.Event) {
	event.Mistake = h.breakpoints.mistakeBehind(event)
	h.control.noteStop(from, event)
}

func (h *host) Resumed(from debugger.Debugger) { h.control.noteResumed(from) }

func (h *host) BreakpointChanged(breakpoint *debugger.Breakpoint) {
	h.breakpoints.review(breakpoint)
	h.shareCount(breakpoint)
}

func (h *host) ThreadChanged(id int, started bool) {
	if started {
		h.threads[id] = true
	} else {
		delete(h.threads, id)
	}
	h.client.ThreadChanged(id, started)
}

// forgetThreads tells the client that every thread has gone.
func (h *host) forgetThreads() {
	for _, id := range slices.Sorted(maps.Keys(h.threads)) {
		h.ThreadChanged(id, false)
	}
}

// Notice comes after all that the program has written so far.
func (h *host) Notice(text string) {
	h.streams.flush()
	h.client.Output("console", text+"\n")
}

func (h *host) Checked(summary check.Summary) { h.client.Checked(summary) }

func (h *host) Ended(exit *backend.Exit) {
	h.control.forgetStops()
	if h.launcher != nil && exit != nil {
		h.outlastLauncher(exit, h.announceEnd)
		return
	}
	h.announceEnd(exit)
}

func (h *host) announceEnd(exit *backend.Exit) {
	defer close(h.ended)
	_ = h.streams.close() // the output is delivered all the same
	if exit != nil {
		if exit.Signal != 0 || exit.Code < 0 {
			text := exit.Error()
			h.Notice(strings.ToUpper(text[:1]) + text[1:] + ".")
		}
		h.client.Exited(exit.Code)
	}
	h.client.Terminated()
}

// close returns once nothing reads the program any more.
func (h *host) close() error {
	h.isClosed = true
	h.rules.close()
	if h.control != nil {
		h.control.forgetStops()
	}
	return nil
}
