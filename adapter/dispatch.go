package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/panics"
	"github.com/dap-numba/dap-numba/internal/session"
)

// family is a set of requests, with the capabilities that they provide.
type family struct {
	commands  map[string]command
	advertise func(*dap.Capabilities)
}

func families() []family {
	return []family{
		lifecycleFamily(), breakpointFamily(), executionFamily(), exceptionFamily(), stackFamily(), sourceFamily(),
		variableFamily(), assignmentFamily(), arrayFamily(), dataFamily(), machineFamily(), targetFamily(),
	}
}

var commands = map[string]command{}

func init() {
	for _, family := range families() {
		maps.Copy(commands, family.commands)
	}
}

// command is a kind of request.
type command struct {
	needs  precondition
	handle func(*request, json.RawMessage) (any, error)
}

// handler decodes a request's arguments for a function that gives the response's body.
func handler[Arguments any](needs precondition, handle func(*request, Arguments) (any, error)) command {
	return command{needs, func(r *request, raw json.RawMessage) (any, error) {
		var arguments Arguments
		if err := decode(raw, &arguments); err != nil {
			return nil, err
		}
		return handle(r, arguments)
	}}
}

func decode(raw json.RawMessage, arguments any) error {
	if len(raw) == 0 {
		return nil
	}
	if err := json.Unmarshal(raw, arguments); err != nil {
		return fmt.Errorf("bad arguments: %w", explainJSON(err))
	}
	return nil
}

// precondition is what a command needs. Each includes those before it.
type precondition int

const (
	anyTime precondition = iota
	initialized
	started
	stopped
	frozen // the whole process stands still, so its stop has a Machine
)

// request is what a handler works with. Its precondition says which of the fields are set.
type request struct {
	*connection
	control *session.Control // once started
	stop    *debugger.Stop   // once stopped
	query   *debugger.Query  // likewise
}

// admit checks a precondition.
func (c *connection) admit(next *incoming, needs precondition) (r *request, err error) {
	r = &request{connection: c}
	if needs >= initialized && !c.client.isKnown() {
		return nil, errors.New("the first request must be initialize")
	}
	if needs < started {
		return r, nil
	}
	r.control, err = c.session.Control()
	if err != nil || needs < stopped {
		return r, err
	}
	r.stop, err = r.control.Stop()
	if err != nil {
		return nil, err
	}
	if needs >= frozen && r.stop.Machine == nil {
		return nil, errors.New("this works only at a stop in compiled code, or after a pause")
	}
	r.query = r.stop.Query(next.ctx)
	r.query.Tree = c.client.tree()
	r.query.Progress = c.client.progressOf(next.Seq)
	return r, nil
}

// A failed launch has no other place in an editor. Other failures are shown where they were asked for.
var shownToUser = []string{"launch", "attach", "restart"}

func (c *connection) dispatch(next *incoming) {
	defer next.done()
	if next.malformed == nil && next.Type == "response" {
		c.client.hear(next.reply)
		return
	}
	body, err := c.answer(next)
	if err == nil {
		c.out.respond(next.Request.Request, body, "")
		return
	}
	if errors.Is(err, debugger.ErrCancelled) {
		err = debugger.ErrCancelled // with no other words round it
	}
	failure := &dap.ErrorMessage{Id: 1, Format: err.Error(), ShowUser: slices.Contains(shownToUser, next.Command)}
	c.out.respond(next.Request.Request, dap.ErrorResponseBody{Error: failure}, err.Error())
}

// answer makes a panic fail one request only.
func (c *connection) answer(next *incoming) (body any, err error) {
	defer panics.AsError(&err)
	command, known := commands[next.Command]
	switch {
	case next.malformed != nil:
		return nil, next.malformed
	case !known:
		return nil, fmt.Errorf("the request %.80q is not supported", next.Command)
	case next.ctx.Err() != nil:
		return nil, debugger.ErrCancelled
	}
	r, err := c.admit(next, command.needs)
	if err != nil {
		return nil, err
	}
	body, err = command.handle(r, next.Arguments)
	if err == nil && mayWrite(next.Command, next.Arguments) {
		announceWrite(r)
	}
	return body, err
}
