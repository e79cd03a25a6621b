// Package headless is the session behind `dap-numba run`: it reports each stop, and goes on.
package headless

import (
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// Options say what to run and what to report.
type Options struct {
	Launch      launch.Arguments
	Breakpoints []string // FILE:LINE or a function's name, with an optional " if CONDITION"
	Expressions []string
	Saves       []string // EXPR=FILE
	MaxStops    int      // 0 for no limit
	// Depth is how many levels of a variable to open, and Items how many items of each.
	Depth, Items int
}

// Printer writes what happens.
type Printer interface {
	Stop(Stop) error
	// Output takes the program's output, or with the category "console" a message of our own.
	Output(category, text string) error
	Exit(status int) error
}

type session struct {
	Options
	client      *client.Client
	printer     Printer
	breakpoints *breakpoints
	saves       []save
	stops       int
	// escaped is the last exception to leave compiled code. The interpreter may yet catch it.
	escaped *Stop
	status  int
}

// Run debugs a program to its end, and gives its exit status.
func Run(c *client.Client, options Options, printer Printer) (int, error) {
	s := &session{Options: options, client: c, printer: printer, status: 1}
	defer s.dropHeld()
	if err := s.start(); err != nil {
		return 0, err
	}
	for {
		event, err := c.NextEvent()
		if err != nil {
			return 0, err
		}
		if event.Event == "terminated" {
			err := s.finish()
			return s.status, err
		}
		if err := s.handle(event); err != nil {
			return 0, err
		}
	}
}

func (s *session) start() (err error) {
	if s.breakpoints, err = parseBreakpoints(s.Breakpoints); err != nil {
		return err
	}
	if s.saves, err = parseSaves(s.Saves); err != nil {
		return err
	}
	if _, err := s.client.Initialize(); err != nil {
		return err
	}
	if err := s.client.Call("launch", s.Launch, nil); err != nil {
		return err
	}
	if err := s.breakpoints.set(s.client); err != nil {
		return err
	}
	if err := s.client.Call("setExceptionBreakpoints", dap.SetExceptionBreakpointsArguments{Filters: []string{"uncaught"}}, nil); err != nil {
		return err
	}
	return s.client.Call("configurationDone", nil, nil)
}

// on decodes an event's body for a function.
func on[Body any](event client.Message, handle func(Body) error) error {
	var body Body
	if err := event.Decode(&body); err != nil {
		return fmt.Errorf("bad %s event: %w", event.Event, err)
	}
	return handle(body)
}

func (s *session) handle(event client.Message) error {
	switch event.Event {
	case "stopped":
		return on(event, s.stopped)
	case "output":
		return on(event, func(body dap.OutputEventBody) error { return s.printer.Output(body.Category, body.Output) })
	case "breakpoint":
		return on(event, func(body dapio.BreakpointChange) error {
			s.breakpoints.update(body.Breakpoint)
			return nil
		})
	case "exited":
		return on(event, func(body dap.ExitedEventBody) error {
			s.status = body.ExitCode
			return nil
		})
	}
	return nil
}

func (s *session) stopped(body dap.StoppedEventBody) error {
	stop, err := s.inspect(body)
	if err != nil {
		return err
	}
	if stop.isTentative() {
		s.escaped = &stop
	} else if err := s.report(stop); err != nil {
		return err
	}
	return s.client.Call("continue", dap.ContinueArguments{ThreadId: body.ThreadId}, nil)
}

func (s *session) report(stop Stop) error {
	s.keep(stop)
	if err := s.printer.Stop(stop); err != nil {
		return err
	}
	if s.stops++; s.stops == s.MaxStops {
		return s.breakpoints.clear(s.client)
	}
	return nil
}

func (s *session) finish() error {
	if s.escaped != nil && s.status != 0 {
		s.keep(*s.escaped)
		if err := s.printer.Stop(*s.escaped); err != nil {
			return err
		}
	}
	unsaved := s.neverSaved()
	if len(unsaved) > 0 && s.status == 0 { // a script must not go on to read a stale file
		s.status = unsavedStatus
	}
	for _, warning := range append(s.breakpoints.unbound(), unsaved...) {
		if err := s.printer.Output("console", warning+"\n"); err != nil {
			return err
		}
	}
	return s.printer.Exit(s.status)
}
