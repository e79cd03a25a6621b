package wire

import (
	"errors"
	"iter"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// largestRequest bounds what a client can make us hold before any signature has been seen.
const largestRequest = 64 << 20

// server accepts a port's clients.
type server struct {
	listener net.Listener

	mu    sync.Mutex
	peers map[*Peer]bool
}

// serve calls a function with each client and its messages, on a goroutine of the client's own.
func serve(c Connection, port int, own zmq4.SocketType, attend func(*Peer, iter.Seq[Frames])) (*server, error) {
	listener, err := c.listen(port)
	if err != nil {
		return nil, err
	}
	s := &server{listener: listener, peers: map[*Peer]bool{}}
	go func() {
		defer panics.Log()
		s.accept(own, attend)
	}()
	return s, nil
}

func (s *server) accept(own zmq4.SocketType, attend func(*Peer, iter.Seq[Frames])) {
	const respite = 100 * time.Millisecond
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as a lack of descriptors
			time.Sleep(respite)
			continue
		}
		go func() {
			defer panics.Log()
			s.admit(conn, own, attend)
		}()
	}
}

func (s *server) admit(conn net.Conn, own zmq4.SocketType, attend func(*Peer, iter.Seq[Frames])) {
	_ = conn.SetDeadline(time.Now().Add(handshakePatience)) // if the connection is closed, the handshake fails too
	peer, err := open(conn, own, largestRequest)
	if err != nil {
		return
	}
	_ = conn.SetDeadline(time.Time{})
	s.mu.Lock()
	s.peers[peer] = true
	s.mu.Unlock()
	defer s.dismiss(peer)
	attend(peer, func(yield func(Frames) bool) {
		for {
			frames, err := peer.Receive()
			if err != nil || !yield(frames) {
				return
			}
		}
	})
}

func (s *server) dismiss(peer *Peer) {
	peer.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.peers, peer)
}

// Close stops listening, and gives each client a moment to take its last messages.
func (s *server) Close() {
	_ = s.listener.Close() // nothing was left to write
	s.mu.Lock()
	peers := slices.Collect(maps.Keys(s.peers))
	s.mu.Unlock()
	for _, peer := range peers {
		peer.beginClosing()
	}
	for _, peer := range peers {
		<-peer.closed
	}
}
