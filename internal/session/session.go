// Package session is one program's life under the debugger: its launch, its streams and children, its
// breakpoints, the current stop, and which debugger has it. It knows nothing of the protocol.
//
// A Session's methods are called with its lock held: see package debugger. Those that say so may release it.
package session

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// Options adjust a session.
type Options struct {
	// Stdin, Stdout and Stderr, where set, are given to the program.
	Stdin, Stdout, Stderr *os.File
	// Launcher is our own executable, which a client's terminal runs to start the program.
	Launcher string
	// Debuggers is NewDebuggers, except in tests.
	Debuggers DebuggerFactory
}

// Session debugs one program, which may be restarted.
type Session struct {
	shared *shared
	cancel context.CancelFunc

	run *run // nil until a launch succeeds
	// arguments are those of the launch or attach, for a restart.
	arguments                       json.RawMessage
	attaching, starting, configured bool
}

// shared is what lasts from run to run.
type shared struct {
	ctx         context.Context // ends with the session
	client      Client
	options     Options
	workers     *workers
	stops       *debugger.Stops
	breakpoints *Breakpoints
}

// New makes a session, which can take breakpoints before it has a program.
func New(client Client, lock sync.Locker, options Options) *Session {
	ctx, cancel := context.WithCancel(context.Background())
	return &Session{cancel: cancel, shared: &shared{
		ctx:         ctx,
		client:      client,
		options:     options,
		workers:     newWorkers(lock, client),
		stops:       debugger.NewStops(lock, client.Output),
		breakpoints: newBreakpoints(client),
	}}
}

// Breakpoints are the session's.
func (s *Session) Breakpoints() *Breakpoints { return s.shared.breakpoints }

// Launch makes a process, which runs once the session is configured too. It may release the lock.
func (s *Session) Launch(arguments json.RawMessage) error { return s.start(arguments, false) }

// Attach is Launch for a process that exists, or a core file.
func (s *Session) Attach(arguments json.RawMessage) error { return s.start(arguments, true) }

func (s *Session) start(arguments json.RawMessage, attaching bool) error {
	if s.run != nil || s.starting {
		return errors.New("a session can debug only one program")
	}
	s.starting = true
	defer func() { s.starting = false }()
	begun, err := beginRun(s.shared, arguments, attaching)
	if err != nil {
		return err
	}
	s.run, s.arguments, s.attaching = begun, arguments, attaching
	if s.configured {
		s.run.start()
	}
	return nil
}

// Configured says that the first breakpoints have been set. It may come before or after the launch.
func (s *Session) Configured() {
	s.configured = true
	if s.run != nil {
		s.run.start()
	}
}

var errNotStarted = errors.New("the program has not started")

// Restart keeps the breakpoints, and the arguments if none are given. An attached program is left
// running, and attached to again. It may release the lock.
func (s *Session) Restart(arguments json.RawMessage) error {
	if s.arguments == nil || s.starting {
		return errNotStarted
	}
	if arguments != nil {
		s.arguments = arguments
	}
	var err error
	if s.run != nil {
		s.run.announceRestart()
		err = s.endRun(false)
	}
	s.shared.breakpoints.reset()
	if err == nil {
		err = s.start(s.arguments, s.attaching)
	}
	if err != nil {
		s.shared.client.Terminated()
	}
	return err
}

// Terminate asks the program to end. Asked again, it kills it.
func (s *Session) Terminate() {
	if s.run == nil {
		s.shared.client.Terminated()
		return
	}
	s.run.Control().terminate()
}

// Close ends a launched program, and detaches from any other unless told to kill it.
func (s *Session) Close(kill bool) error {
	s.cancel()
	return s.endRun(kill)
}

func (s *Session) endRun(kill bool) error {
	ended := s.run
	if ended == nil {
		return nil
	}
	s.run = nil
	return ended.close(kill)
}

// Wait follows Close, and is called without the lock. It returns once the session's goroutines have.
func (s *Session) Wait() { s.shared.workers.wait() }

// Plan is nil unless there is a program.
func (s *Session) Plan() *launch.Plan {
	if s.run == nil {
		return nil
	}
	return s.run.Plan()
}

// Threads lists the threads, the main one first, whether the program runs or not.
func (s *Session) Threads() []debugger.Thread {
	if s.run == nil {
		return nil
	}
	return s.run.Control().threads()
}

// Control fails unless the program has started, and has not ended.
func (s *Session) Control() (*Control, error) {
	if s.run == nil {
		return nil, errNotStarted
	}
	control := s.run.Control()
	switch control.state() {
	case debugger.Unlaunched, debugger.Launched:
		return nil, errNotStarted
	case debugger.Ended:
		return nil, errors.New("the program has ended")
	default:
		return control, nil
	}
}

// Scopes gives a frame's scopes, and then those of the whole program. It may release the lock.
func (s *Session) Scopes(q *debugger.Query, frame debugger.Frame) (scopes []debugger.Scope, err error) {
	if frame.Environment != nil {
		scopes, err = frame.Environment.Scopes(q)
	}
	if err != nil {
		return nil, err
	}
	return append(scopes, s.run.scopes()...), nil
}
