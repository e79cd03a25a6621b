// Package adapter is the Debug Adapter Protocol server.
//
// One goroutine reads requests into an inbox. Another, the session, owns everything else: it takes
// turns between requests and the program's halts, so no handler needs a lock: see turns. Only the
// program's output and progress are sent from elsewhere.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/children"
	"github.com/dap-numba/dap-numba/internal/launch/terminal"
	"github.com/dap-numba/dap-numba/internal/runtime/numba"
)

// Options adjust a session.
type Options struct {
	// Stdin, Stdout and Stderr, where set, are given to the program. Otherwise its input is empty and
	// its output becomes events. With a Stdin it stays in our process group, so that it can read a terminal.
	Stdin, Stdout, Stderr *os.File
	// StrictHeaders ends the session at any header that the protocol does not name. Use it on a TCP port.
	StrictHeaders bool
	// Launcher is the dap-numba executable, which a client's terminal runs to start the program.
	Launcher string
}

type session struct {
	options     Options
	out         *dapio.Writer
	engine      *engine.Engine
	client      clientTraits
	plan        *launch.Plan // nil until a launch succeeds
	pid         int
	interpreter interpreter
	python      *numba.Runtime
	relays      []*launch.Relay
	terminal    *terminal.Terminal
	children    *children.Listener
	arguments   json.RawMessage                 // of the launch or attach, for a restart
	awaited     map[int]context.CancelCauseFunc // what to tell if the client refuses a request of ours
	ctx         context.Context                 // ends with the session
	stop        stopState
	data        handles[dataKey, *engine.Datum] // what dataBreakpointInfo has offered
	generated   handles[string, string]         // the paths of the sources that only we can give

	initialized, starting, attaching, configured, disconnected bool
	// held is what must wait for the response to the current request. It is nil between requests.
	held  []func()
	task  *task
	turns turns
}

// Serve runs one session, until the client disconnects, the input ends or the context does. A launched
// program does not outlive it; an attached one does. A process can serve only one session at a time, and must not wait for
// children of its own meanwhile.
func Serve(ctx context.Context, input io.Reader, output io.Writer, options Options) (err error) {
	s := &session{options: options, out: dapio.NewWriter(output), turns: turns{over: make(chan struct{}), wanted: make(chan struct{})}}
	s.engine = engine.New(listener{s})
	defer func() { err = errors.Join(err, s.release(false)) }()
	ctx, stop := context.WithCancel(ctx)
	defer s.finishTurns()
	defer stop()
	s.ctx, s.awaited = ctx, map[int]context.CancelCauseFunc{}
	reader := dapio.NewReader(input)
	reader.Strict = options.StrictHeaders
	inbox := openInbox(ctx, reader)
	for !s.disconnected {
		s.showInterpretedStop()
		select {
		case <-ctx.Done():
			return nil
		case <-s.turns.wanted:
			<-s.turns.over
		case child := <-s.children.Arrivals():
			s.takeTurn(func() { s.adopt(child) })
		case message := <-s.interpreter.link.Messages():
			s.hearInterpreter(message)
		case halt := <-s.engine.Halts():
			s.engine.Handle(halt)
		case next, open := <-inbox.requests:
			if !open {
				return inbox.err
			}
			s.dispatch(next)
		}
	}
	return nil
}

// release ends the program, or detaches unless told to kill, and removes what the launch made.
func (s *session) release(kill bool) error {
	s.stop.clear()
	s.children.Close()
	s.closeInterpreter()
	leave := s.engine.Close
	if s.plan != nil && s.plan.IsAttach() && !kill {
		leave = s.engine.Detach
	}
	err := errors.Join(leave(), s.closeRelays())
	s.terminal.Close()
	s.terminal, s.children = nil, nil
	if s.plan != nil {
		err = errors.Join(err, s.plan.Close())
	}
	return err
}

// afterResponse does something once the current request, if there is one, has been answered.
func (s *session) afterResponse(action func()) {
	if s.held == nil {
		action()
	} else {
		s.held = append(s.held, action)
	}
}

func (s *session) send(event string, body any) {
	s.afterResponse(func() { _ = s.out.Event(event, body) }) // a client that is gone also ends the input
}
