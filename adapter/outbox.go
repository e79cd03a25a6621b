package adapter

import (
	"sync"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
)

// outbox is the way to the client, and the session's lock. An event that is raised under the lock is sent
// as that is released, so it follows the response to the request that caused it.
//
// It drops the errors of writing, since a client that is gone also ends the input.
type outbox struct {
	writer *dapio.Writer
	mu     sync.Mutex
	raised []event
}

type event struct {
	name string
	body any
}

func (o *outbox) Lock() { o.mu.Lock() }

func (o *outbox) Unlock() {
	defer o.mu.Unlock()
	raised := o.raised
	o.raised = nil
	for _, next := range raised {
		o.sendNow(next.name, next.body)
	}
}

// raise needs the lock.
func (o *outbox) raise(name string, body any) { o.raised = append(o.raised, event{name, body}) }

// sendNow does not.
func (o *outbox) sendNow(name string, body any) { _ = o.writer.Event(name, body) }

// respond has failed if there is a message.
func (o *outbox) respond(to dap.Request, body any, message string) {
	_ = o.writer.Respond(to, body, message)
}

// request gives its number.
func (o *outbox) request(command string, arguments any) (int, error) {
	return o.writer.Request(command, arguments)
}
