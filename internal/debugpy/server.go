package debugpy

import (
	"context"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

// threadBase is what the agent has debugpy add to a thread's own id to make its number.
const threadBase = 1 << 30

// server is one connection. Sending never blocks, since the other end may be frozen.
type server struct {
	// The session's lock guards these, once the server has been announced.
	sent    int
	awaited map[int]func(message)

	mu    sync.Mutex
	queue []dapio.Request[any]
	ready chan struct{}
}

func newServer() *server {
	return &server{awaited: map[int]func(message){}, ready: make(chan struct{}, 1)}
}

// send queues a request. then, if set, is called from dispatch with the response.
func (s *server) send(command string, arguments any, then func(message)) {
	s.sent++
	if then != nil {
		s.awaited[s.sent] = then
	}
	request := dapio.Request[any]{Arguments: arguments}
	request.Command = command
	s.mu.Lock()
	s.queue = append(s.queue, request)
	s.mu.Unlock()
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// call waits for the response, or for the query to end.
func (s *server) call(q *debugger.Query, command string, arguments, body any) error {
	answered := make(chan message, 1)
	s.send(command, arguments, func(response message) { answered <- response })
	return q.Wait(func(ctx context.Context) error {
		select {
		case response := <-answered:
			return response.decode(body)
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (s *server) write(ctx context.Context, conn io.Writer) {
	writer := dapio.NewWriter(conn) // it numbers requests as send does
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.ready:
		}
		s.mu.Lock()
		queue := s.queue
		s.queue = nil
		s.mu.Unlock()
		for _, request := range queue {
			_, _ = writer.Request(request.Command, request.Arguments) // the reader finds a broken connection too
		}
	}
}

// dispatch passes a response to whoever awaits it. A lost connection fails them all.
func (s *server) dispatch(next message) {
	if then := s.awaited[next.To]; then != nil {
		delete(s.awaited, next.To)
		then(next)
	}
	if next.Event == lost {
		for _, number := range slices.Sorted(maps.Keys(s.awaited)) {
			s.dispatch(message{To: number, Message: "debugpy has gone"})
		}
	}
}
