package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/engine"
)

// command is a kind of request.
type command struct {
	needs  precondition
	handle func(*session, json.RawMessage) (any, error)
}

// family is a set of requests, with the capabilities that they provide.
type family struct {
	commands  map[string]command
	advertise func(*dap.Capabilities)
}

func families() []family {
	return []family{lifecycleFamily(), breakpointFamily(), executionFamily(), exceptionFamily(), stackFamily(), sourceFamily(), variableFamily(), assignmentFamily(), arrayFamily(), dataFamily(), machineFamily()}
}

var commands = map[string]command{}

func init() {
	for _, family := range families() {
		maps.Copy(commands, family.commands)
	}
}

// handler decodes a request's arguments for a function that gives the response's body.
func handler[Arguments any](needs precondition, handle func(*session, Arguments) (any, error)) command {
	return command{needs, func(s *session, raw json.RawMessage) (any, error) {
		var arguments Arguments
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &arguments); err != nil {
				return nil, fmt.Errorf("bad arguments: %w", explainJSON(err))
			}
		}
		return handle(s, arguments)
	}}
}

type precondition int

const (
	anyTime precondition = iota
	initialized
	started
	stopped
	halted // by the engine, not by debugpy
)

func (s *session) check(needs precondition) error {
	switch state := s.engine.State(); {
	case needs >= initialized && !s.initialized:
		return errors.New("the first request must be initialize")
	case needs >= started && state < engine.Running:
		return errors.New("the program has not started")
	case needs >= started && state == engine.Ended:
		return errors.New("the program has ended")
	case needs >= halted && s.interpreter.shown:
		return errors.New("this works only at a stop in compiled code, or after a pause")
	case needs >= stopped && !s.isStopped():
		return errors.New("the program is running: pause it first")
	}
	return nil
}

// errCancelled has the text that the protocol prescribes.
var errCancelled = errors.New("cancelled")

// dispatch returns once a request is answered, or its handler has stepped aside.
func (s *session) dispatch(next incoming) {
	s.takeTurn(func() { s.serve(next) })
}

func (s *session) serve(next incoming) {
	defer next.done()
	if next.malformed == nil && next.Type == "response" {
		s.deliver(next.reply)
		return
	}
	s.held, s.task = []func(){}, &task{s, next}
	var body any
	err := recovering(next.Command, func() (err error) {
		body, err = s.answer(next)
		return err
	})
	if errors.Is(err, errCancelled) {
		err = errCancelled
	}
	message := ""
	if err != nil {
		message = err.Error()
		// A failed launch has no other place in an editor; the rest are shown where they were asked for.
		body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{Id: 1, Format: message, ShowUser: slices.Contains([]string{"launch", "attach", "restart"}, next.Command)}}
	}
	_ = s.out.Respond(next.Request.Request, body, message) // a client that is gone also ends the input
	held := s.held
	s.held = nil
	for _, action := range held {
		action()
	}
}

// recovering makes a panic fail one request only.
func recovering(command string, do func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Fprintf(os.Stderr, "panic in %s: %v\n%s", command, failure, debug.Stack())
			err = fmt.Errorf("internal error in dap-numba: %v", failure)
		}
	}()
	return do()
}

func (s *session) answer(next incoming) (any, error) {
	command, known := commands[next.Command]
	switch {
	case next.malformed != nil:
		return nil, next.malformed
	case !known:
		return nil, fmt.Errorf("the request %.80q is not supported", next.Command)
	case next.ctx.Err() != nil:
		return nil, errCancelled
	}
	if err := s.check(command.needs); err != nil {
		return nil, err
	}
	if body, isInterpreted, err := s.forward(next); isInterpreted {
		return body, err
	}
	return command.handle(s, next.Arguments)
}
