// Package headless is the session behind `dap-numba run` and `check`: it reports each stop, and goes on.
package headless

import (
	"fmt"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// Options say what to run and what to report.
type Options struct {
	Launch      launch.Arguments
	Breakpoints []string // FILE:LINE or a function's name, with an optional " if CONDITION"
	Expressions []string
	Saves       []string // EXPR=FILE
	Fields      bool     // save records to CSV as a table
	MaxStops    int      // 0 for no limit
	// Depth is how many levels of a variable to open, and Items how many items of each.
	Depth, Items int
	NaN          bool // stop where one is first made
	// Cells are set if the program is a notebook.
	Cells Cells
	// Rank, if set, is this process's in an MPI job.
	Rank      *int
	Interrupt Interrupt
}

// Origin is the process that something comes from.
type Origin struct {
	Rank    *int `json:"rank,omitempty"`
	Process int  `json:"process,omitempty"`
	// IsChild means that the program started it.
	IsChild bool `json:"child,omitempty"`

	hasRelatives bool
}

// Printer writes what happens.
type Printer interface {
	Stop(Stop) error
	Finding(Finding) error
	Summary(Summary) error
	// Output takes the program's output, or with the category "console" a message of our own.
	Output(from Origin, category, text string) error
	Exit(from Origin, status int) error
}

type session struct {
	Options
	client      *client.Client
	family      *family
	origin      Origin
	breakpoints *breakpoints
	saves       []save
	interpreted bool // the frame being read is debugpy's
	stops       int
	// escaped is the last exception to leave compiled code. The interpreter may yet catch it.
	escaped *Stop
	lost    []lostPlace
	status  int
}

// follow handles events until the program ends.
func (s *session) follow() error {
	for {
		event, err := s.client.NextEvent()
		if err != nil || event.Event == "terminated" {
			return err
		}
		if err := s.handle(event); err != nil {
			return err
		}
	}
}

func (s *session) start() (err error) {
	if s.breakpoints, err = parseBreakpoints(s.Breakpoints, s.Cells); err != nil {
		return err
	}
	if s.saves, err = parseSaves(s.Saves); err != nil {
		return err
	}
	if _, err := s.client.Initialize(); err != nil {
		return err
	}
	request := "launch"
	if s.Launch.IsAttach() {
		request = "attach"
	}
	if err := s.client.Call(request, s.Launch, nil); err != nil {
		return err
	}
	if err := s.breakpoints.set(s.client); err != nil {
		return err
	}
	filters := []string{"uncaught"}
	if s.NaN {
		filters = append(filters, "nan")
	}
	if err := s.client.Call("setExceptionBreakpoints", dap.SetExceptionBreakpointsArguments{Filters: filters}, nil); err != nil {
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
	switch event.Event + event.Command {
	case "startDebugging":
		return s.adopt(event)
	case "process":
		return on(event, func(body dap.ProcessEventBody) error {
			s.origin.Process = body.SystemProcessId
			return nil
		})
	case "stopped":
		return on(event, s.stopped)
	case "output":
		return on(event, func(body dap.OutputEventBody) error { return s.printOutput(body.Category, body.Output) })
	case "breakpoint":
		return on(event, func(body dapio.BreakpointChange) error {
			s.breakpoints.update(body.Breakpoint)
			return nil
		})
	case dapio.CheckedEvent:
		return on(event, s.family.noteChecked)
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
	switch {
	case s.isIdlePause(stop):
	case stop.finding != nil:
		err = s.reportFinding(stop)
	case stop.Reason == "breakpoint" && s.MaxStops > 0 && s.stops >= s.MaxStops: // a call of breakpoint() cannot be removed
	case s.holds(stop) && stop.unheard:
		err = s.reportLost(stop)
	case s.holds(stop):
		s.escaped = &stop
	default:
		err = s.report(stop)
	}
	if err != nil {
		return err
	}
	if stop.Reason == "pause" && stop.interrupted && !s.origin.IsChild {
		s.Interrupt.Shown()
	}
	return s.client.Call("continue", dap.ContinueArguments{ThreadId: body.ThreadId}, nil)
}

func (s *session) report(stop Stop) error {
	s.keep(stop)
	if err := s.printStop(stop); err != nil {
		return err
	}
	if s.stops++; s.stops == s.MaxStops {
		return s.breakpoints.clear(s.client)
	}
	return nil
}

// reportEscaped is for when the program has failed.
func (s *session) reportEscaped() error {
	if s.escaped == nil {
		return nil
	}
	stop := *s.escaped
	s.keep(stop)
	s.escaped = nil
	return s.printStop(stop)
}
