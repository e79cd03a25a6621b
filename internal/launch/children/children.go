// Package children hears of the Python processes that a program starts. The agent in each connects,
// and waits until a debugger releases it or the connection closes.
package children

import (
	"context"
	"io"
	"net"
	"sync"

	"github.com/dap-numba/dap-numba/internal/launch/peer"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Child is a process that is waiting.
type Child struct {
	PID int
	// Gone is closed once it waits no more.
	Gone <-chan struct{}
	// Abandon lets it run without a debugger.
	Abandon func()
}

// Listener may be nil, and then hears nothing.
type Listener struct {
	socket   net.Listener
	arrivals chan Child
	stop     context.CancelFunc
	workers  sync.WaitGroup
}

// Listen starts listening.
func Listen() (*Listener, error) {
	socket, err := peer.Listen()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &Listener{socket: socket, arrivals: make(chan Child), stop: stop}
	l.workers.Go(func() {
		defer panics.Log()
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			l.workers.Go(func() {
				defer panics.Log()
				l.attend(ctx, conn)
			})
		}
	})
	return l, nil
}

func (l *Listener) attend(ctx context.Context, conn net.Conn) {
	gone, abandon := make(chan struct{}), func() { _ = conn.Close() }
	defer close(gone)
	defer abandon()
	stop := context.AfterFunc(ctx, func() {
		defer panics.Log()
		abandon()
	})
	defer stop()
	process, err := peer.Credentials(conn)
	if err != nil || peer.Check(conn) != nil {
		return
	}
	select {
	case l.arrivals <- Child{int(process.Pid), gone, abandon}:
		_, _ = io.Copy(io.Discard, conn) // until either end closes it
	case <-ctx.Done():
	}
}

// Name is the socket's, with an @ for the zero byte that begins it.
func (l *Listener) Name() string { return l.socket.Addr().String() }

// Arrivals delivers each child.
func (l *Listener) Arrivals() <-chan Child {
	if l == nil {
		return nil
	}
	return l.arrivals
}

// Close abandons every child that still waits.
func (l *Listener) Close() {
	if l != nil {
		l.stop()
		_ = l.socket.Close()
		l.workers.Wait()
	}
}
