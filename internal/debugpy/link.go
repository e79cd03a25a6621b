package debugpy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"sync"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// message is a response or an event.
type message struct {
	Event   string          `json:"event"`
	To      int             `json:"request_seq"`
	Success bool            `json:"success"`
	Message string          `json:"message"`
	Body    json.RawMessage `json:"body"`

	// Server is where it came from.
	Server *server `json:"-"`
}

// The events that are not debugpy's own. An unavailable has a Message that says why.
const (
	connected   = "dap-numba/connected"
	unavailable = "dap-numba/unavailable"
	lost        = "dap-numba/lost"
)

// decode reads a response's body, or gives its failure.
func (m message) decode(body any) error {
	switch {
	case !m.Success && m.Message == "":
		return errors.New("debugpy refused")
	case !m.Success:
		return errors.New(m.Message)
	case m.Body == nil:
		return nil
	}
	return json.Unmarshal(m.Body, body)
}

// link listens on loopback for a server that knows its token. It does so only while one is expected,
// since editors announce each open port of a remote machine. Its goroutines never take the session's lock.
type link struct {
	token    string
	ctx      context.Context
	cancel   context.CancelFunc
	socket   net.Listener // nil until expect
	messages chan message
	workers  sync.WaitGroup
}

func newLink(token string) *link {
	ctx, cancel := context.WithCancel(context.Background())
	return &link{token: token, ctx: ctx, cancel: cancel, messages: make(chan message)}
}

func newToken() string { return rand.Text() }

// expect gives the port for the one server that is to come.
func (l *link) expect() (port int, err error) {
	if l.ctx.Err() != nil {
		return 0, net.ErrClosed
	}
	if l.socket == nil {
		l.socket, err = net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return 0, err
		}
		l.workers.Go(func() {
			defer panics.Log()
			l.accept()
		})
	}
	return l.socket.Addr().(*net.TCPAddr).Port, nil
}

func (l *link) accept() {
	for {
		conn, err := l.socket.Accept()
		if err != nil {
			return
		}
		l.workers.Go(func() {
			defer panics.Log()
			l.attend(conn)
		})
	}
}

// receive waits for what a server says. It fails once the link is closed.
func (l *link) receive() (message, bool) {
	select {
	case next := <-l.messages:
		return next, true
	case <-l.ctx.Done():
		return message{}, false
	}
}

// close makes the server let the program go.
func (l *link) close() {
	l.cancel()
	if l.socket != nil {
		_ = l.socket.Close() // it may be already
	}
	l.workers.Wait()
}

func (l *link) attend(conn net.Conn) {
	ctx, hangUp := context.WithCancel(l.ctx)
	defer hangUp()
	closeWith(ctx, conn)
	from := newServer()
	l.workers.Go(func() {
		defer panics.Log()
		from.write(ctx, conn)
	})
	reader := dapio.NewReader(conn)
	from.send("pydevdAuthorize", struct{}{}, nil)
	first, err := read(reader)
	if err != nil || !l.isProvenBy(first) {
		return
	}
	_ = l.socket.Close() // no other is expected
	if first.Event == unavailable {
		l.deliver(from, first)
		return
	}
	l.deliver(from, message{Event: connected})
	defer l.deliver(from, message{Event: lost})
	for {
		next, err := read(reader)
		if err != nil {
			return
		}
		l.deliver(from, next)
	}
}

func (l *link) isProvenBy(first message) bool {
	var proof struct{ ClientAccessToken string }
	if json.Unmarshal(first.Body, &proof) != nil {
		return false
	}
	return subtle.ConstantTimeCompare([]byte(proof.ClientAccessToken), []byte(l.token)) == 1
}

func (l *link) deliver(from *server, next message) {
	next.Server = from
	select {
	case l.messages <- next:
	case <-l.ctx.Done():
	}
}

func read(reader *dapio.Reader) (next message, err error) {
	data, err := reader.Read()
	if err != nil {
		return next, err
	}
	return next, json.Unmarshal(data, &next)
}

// closeWith ends any wait on a connection when a context ends, unless the result is called first.
func closeWith(ctx context.Context, conn net.Conn) (keep func() bool) {
	return context.AfterFunc(ctx, func() {
		defer panics.Log()
		_ = conn.Close() // it may be already
	})
}
