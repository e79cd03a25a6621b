package debugpy

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/dap-numba/dap-numba/internal/dapio"
)

// ThreadBase is what the agent has debugpy add to a thread's own id to make its number.
const ThreadBase = 1 << 30

// Server is one connection. Its methods belong to the goroutine that takes the link's Messages.
type Server struct {
	sent    int
	awaited map[int]func(Message)

	mu    sync.Mutex
	queue []dapio.Request[any]
	ready chan struct{}
}

// Send queues a request. then, if set, is called from Dispatch with the response.
func (s *Server) Send(command string, arguments any, then func(Message)) {
	if s.sent++; then != nil {
		if s.awaited == nil {
			s.awaited = map[int]func(Message){}
		}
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

func (s *Server) write(ctx context.Context, conn io.Writer) {
	writer := dapio.NewWriter(conn) // it numbers requests as Send does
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

// Dispatch passes a response to whoever awaits it. A lost connection fails them all.
func (s *Server) Dispatch(message Message) {
	if then := s.awaited[message.To]; then != nil {
		delete(s.awaited, message.To)
		then(message)
	}
	if message.Event == Lost {
		for number := range s.awaited {
			s.Dispatch(Message{To: number, Message: "debugpy has gone"})
		}
	}
}

// Err is nil for a response that succeeded.
func (m Message) Err() error {
	if m.Success {
		return nil
	}
	if m.Message == "" {
		return errors.New("debugpy refused")
	}
	return errors.New(m.Message)
}
