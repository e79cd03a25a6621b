// Package debugpy is a client of the debugpy server that the agent starts inside the program.
//
// That server is frozen whenever the program is, so nothing here ever waits for it.
package debugpy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net"
	"sync"

	"github.com/dap-numba/dap-numba/internal/dapio"
)

// Message is a response or an event.
type Message struct {
	Event   string          `json:"event"`
	To      int             `json:"request_seq"`
	Success bool            `json:"success"`
	Message string          `json:"message"`
	Body    json.RawMessage `json:"body"`

	server *Server
}

// The events that are not debugpy's own. Unavailable has a Message that says why.
const (
	Connected   = "dap-numba/connected"
	Unavailable = "dap-numba/unavailable"
	Lost        = "dap-numba/lost"
)

// Server is where the message came from.
func (m Message) Server() *Server { return m.server }

// Link listens on loopback for a server that knows its Token.
type Link struct {
	Token string

	socket   net.Listener
	messages chan Message
	stop     context.CancelFunc
	workers  sync.WaitGroup
}

// Listen starts listening.
func Listen() (*Link, error) {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{Token: rand.Text(), socket: socket, messages: make(chan Message), stop: stop}
	l.workers.Go(func() {
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			l.workers.Go(func() { l.attend(ctx, conn) })
		}
	})
	return l, nil
}

// Port is where it listens.
func (l *Link) Port() int { return l.socket.Addr().(*net.TCPAddr).Port }

// Messages delivers what servers say. The link may be nil.
func (l *Link) Messages() <-chan Message {
	if l == nil {
		return nil
	}
	return l.messages
}

// Close makes the server let the program go. The link may be nil.
func (l *Link) Close() {
	if l != nil {
		l.stop()
		_ = l.socket.Close()
		l.workers.Wait()
	}
}

func (l *Link) attend(session context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(session)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	server := &Server{ready: make(chan struct{}, 1)}
	l.workers.Go(func() { server.write(ctx, conn) })
	reader := dapio.NewReader(conn)
	deliver := func(message Message) {
		message.server = server
		select {
		case l.messages <- message:
		case <-session.Done():
		}
	}
	server.Send("pydevdAuthorize", struct{}{}, nil)
	var proof struct{ ClientAccessToken string }
	first, err := read(reader)
	if err != nil || json.Unmarshal(first.Body, &proof) != nil || subtle.ConstantTimeCompare([]byte(proof.ClientAccessToken), []byte(l.Token)) != 1 {
		return
	}
	if first.Event == Unavailable {
		deliver(first)
		return
	}
	deliver(Message{Event: Connected})
	for message, err := read(reader); err == nil; message, err = read(reader) {
		deliver(message)
	}
	deliver(Message{Event: Lost})
}

func read(reader *dapio.Reader) (message Message, err error) {
	data, err := reader.Read()
	if err != nil {
		return message, err
	}
	return message, json.Unmarshal(data, &message)
}
