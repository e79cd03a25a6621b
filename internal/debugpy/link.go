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

// Link listens on loopback for a server that knows its Token. It does so only while one is expected,
// since editors announce each open port of a remote machine.
type Link struct {
	Token string

	ctx      context.Context
	stop     context.CancelFunc
	socket   net.Listener // nil until Expect
	messages chan Message
	workers  sync.WaitGroup
}

// NewLink does not listen yet.
func NewLink() *Link {
	ctx, stop := context.WithCancel(context.Background())
	return &Link{Token: rand.Text(), ctx: ctx, stop: stop, messages: make(chan Message)}
}

// Expect gives the port for the one server that is to come.
func (l *Link) Expect() (port int, err error) {
	if l.ctx.Err() != nil {
		return 0, net.ErrClosed
	}
	if l.socket == nil {
		if l.socket, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return 0, err
		}
		l.workers.Go(func() {
			for conn, err := l.socket.Accept(); err == nil; conn, err = l.socket.Accept() {
				l.workers.Go(func() { l.attend(l.ctx, conn) })
			}
		})
	}
	return l.socket.Addr().(*net.TCPAddr).Port, nil
}

// Messages delivers what servers say. The link may be nil.
func (l *Link) Messages() <-chan Message {
	if l == nil {
		return nil
	}
	return l.messages
}

// Close makes the server let the program go. The link may be nil.
func (l *Link) Close() {
	if l == nil {
		return
	}
	if l.stop(); l.socket != nil {
		_ = l.socket.Close() // it may be already
	}
	l.workers.Wait()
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
	_ = l.socket.Close()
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
