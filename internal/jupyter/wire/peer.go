package wire

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"

	"github.com/dap-numba/dap-numba/internal/panics"
)

const (
	// mostQueued is how many messages wait for a peer. Later ones are dropped, as ZeroMQ drops them.
	mostQueued = 10_000
	// handshakePatience is ZeroMQ's own.
	handshakePatience = 30 * time.Second
	// linger is how long the last messages may take, as in ipykernel.
	linger = time.Second
)

// Peer is the other end of one connection. Sending to it never waits.
type Peer struct {
	stream *stream
	conn   *zmq4.Conn
	queue  chan Frames
	finish func()
	closed chan struct{}
}

func open(conn net.Conn, own zmq4.SocketType, largest uint64) (*Peer, error) {
	p := &Peer{stream: newStream(conn, largest), queue: make(chan Frames, mostQueued), closed: make(chan struct{})}
	var err error
	if panicked := panics.Catch(func() { p.conn, err = zmq4.Open(p.stream, null.Security(), own, nil, false, nil) }); panicked != nil {
		err = panicked
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	finishing := make(chan struct{})
	p.finish = sync.OnceFunc(func() { close(finishing) })
	go func() {
		defer panics.Log()
		defer close(p.closed)
		p.write(finishing)
	}()
	return p, nil
}

// DialDealer connects to a socket that takes requests, once there is one.
func DialDealer(ctx context.Context, network, address string) (*Peer, error) {
	return dial(ctx, network, address, zmq4.Dealer)
}

// DialSubscriber connects to a socket that publishes, once there is one, and subscribes to everything.
func DialSubscriber(ctx context.Context, network, address string) (*Peer, error) {
	p, err := dial(ctx, network, address, zmq4.Sub)
	if err == nil {
		p.Send(Frames{{subscribes}})
	}
	return p, err
}

// dial is for a peer that is trusted, and that a debugger may hold for any time.
func dial(ctx context.Context, network, address string, own zmq4.SocketType) (*Peer, error) {
	const interval, unlimited = 5 * time.Millisecond, 1 << 62
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, network, address); err == nil {
			defer context.AfterFunc(ctx, func() {
				defer panics.Log()
				_ = conn.Close()
			})()
			return open(conn, own, unlimited)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(interval):
		}
	}
}

func (p *Peer) write(finishing <-chan struct{}) {
	defer func() { _ = p.stream.Close() }()
	for {
		select {
		case frames := <-p.queue:
			if p.stream.batch(func() error { return p.conn.SendMsg(zmq4.NewMsgFrom(frames...)) }) != nil {
				return
			}
		case <-finishing:
			if len(p.queue) == 0 {
				return
			}
		}
	}
}

// Send queues a message.
func (p *Peer) Send(frames Frames) {
	select {
	case p.queue <- frames:
	default:
	}
}

// Receive waits for a message.
func (p *Peer) Receive() (Frames, error) {
	for {
		message, err := p.conn.RecvMsg()
		if err != nil || message.Type != zmq4.CmdMsg {
			return message.Frames, err
		}
	}
}

// StopReceivingSoon makes Receive fail, once it has had a moment for what has been sent.
func (p *Peer) StopReceivingSoon() {
	const moment = 200 * time.Millisecond
	_ = p.stream.SetReadDeadline(time.Now().Add(moment)) // it fails if the connection is closed already
}

// Close gives the queued messages a moment to go.
func (p *Peer) Close() {
	p.beginClosing()
	<-p.closed
}

func (p *Peer) beginClosing() {
	_ = p.stream.SetWriteDeadline(time.Now().Add(linger)) // it fails if the connection is closed already
	p.finish()
}
