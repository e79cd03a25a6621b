package dapio

import (
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/google/go-dap"
)

// Request is a request whose arguments have yet to be decoded, or encoded.
type Request[Arguments any] struct {
	dap.Request
	Arguments Arguments `json:"arguments,omitempty"`
}

type response struct {
	dap.Response
	Body any `json:"body,omitempty"`
}

type event struct {
	dap.Event
	Body any `json:"body,omitempty"`
}

// Breakpoint adds a field that go-dap lacks.
type Breakpoint struct {
	dap.Breakpoint
	// Reason is "pending" or "failed" if the breakpoint is not verified.
	Reason string `json:"reason,omitempty"`
}

// Breakpoints is the body of the responses that set breakpoints.
type Breakpoints struct {
	Breakpoints []Breakpoint `json:"breakpoints"`
}

// BreakpointChange is the body of a breakpoint event.
type BreakpointChange struct {
	Reason     string     `json:"reason"`
	Breakpoint Breakpoint `json:"breakpoint"`
}

// Writer numbers messages and sends each one whole. It is safe for concurrent use.
type Writer struct {
	mu     sync.Mutex
	stream io.Writer
	seq    int
}

// NewWriter writes to a stream.
func NewWriter(stream io.Writer) *Writer { return &Writer{stream: stream} }

// Request sends a request, and gives its number.
func (w *Writer) Request(command string, arguments any) (int, error) {
	message := Request[any]{dap.Request{Command: command}, arguments}
	err := w.send("request", &message.ProtocolMessage, &message)
	return message.Seq, err
}

// Respond answers a request. It has failed if there is a message.
func (w *Writer) Respond(to dap.Request, body any, message string) error {
	reply := response{dap.Response{RequestSeq: to.Seq, Command: to.Command, Success: message == "", Message: message}, body}
	return w.send("response", &reply.ProtocolMessage, &reply)
}

// Event sends an event.
func (w *Writer) Event(name string, body any) error {
	message := event{dap.Event{Event: name}, body}
	return w.send("event", &message.ProtocolMessage, &message)
}

func (w *Writer) send(kind string, header *dap.ProtocolMessage, message any) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seq++
	header.Seq, header.Type = w.seq, kind
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.stream, "Content-Length: %d\r\n\r\n%s", len(data), data)
	return err
}
