package wire

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"iter"
	"slices"
	"sync"

	"github.com/go-zeromq/zmq4"
)

// Heartbeat echoes.
type Heartbeat struct{ *server }

// ServeHeartbeat listens on the connection's port for that.
func ServeHeartbeat(c Connection) (Heartbeat, error) {
	s, err := serve(c, c.HeartbeatPort, zmq4.Rep, func(peer *Peer, messages iter.Seq[Frames]) {
		for frames := range messages {
			peer.Send(frames)
		}
	})
	return Heartbeat{s}, err
}

// Control takes requests. The first frame of each, and of each reply, is the client's identity.
type Control struct {
	*server
	clients sync.Map // of *Peer, by identity
}

// ServeControl calls a function with each request, on its client's goroutine.
func ServeControl(c Connection, hear func(Frames)) (*Control, error) {
	control := &Control{}
	var err error
	control.server, err = serve(c, c.ControlPort, zmq4.Router, func(peer *Peer, messages iter.Seq[Frames]) {
		identity := cmp.Or(peer.conn.Peer.Meta["Identity"], rand.Text())
		control.clients.Store(identity, peer) // a client that connects again takes its own place
		defer control.clients.CompareAndDelete(identity, peer)
		for frames := range messages {
			hear(slices.Insert(frames, 0, []byte(identity)))
		}
	})
	return control, err
}

// Reply drops a message whose client has gone.
func (c *Control) Reply(frames Frames) {
	found, _ := c.clients.Load(string(frames[0]))
	if peer, isThere := found.(*Peer); isThere {
		peer.Send(frames[1:])
	}
}

// A subscriber's message is one of these bytes, and then the start of the topics that it means.
const unsubscribes, subscribes = 0, 1

// IOPub sends each message to those who have subscribed to its first frame.
type IOPub struct {
	*server
	mu     sync.Mutex
	topics map[*Peer][][]byte
}

// ServeIOPub greets each subscription, as the protocol has it from version 5.5.
func ServeIOPub(c Connection, signer *Signer) (*IOPub, error) {
	pub := &IOPub{topics: map[*Peer][][]byte{}}
	var err error
	pub.server, err = serve(c, c.IOPubPort, zmq4.XPub, func(peer *Peer, messages iter.Seq[Frames]) {
		defer pub.forget(peer)
		for frames := range messages {
			pub.hear(peer, frames[0], signer)
		}
	})
	return pub, err
}

func (p *IOPub) hear(peer *Peer, request []byte, signer *Signer) {
	const mostTopics, longest = 1000, 1000
	if len(request) == 0 || len(request) > longest {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	topic := request[1:]
	switch {
	case request[0] == unsubscribes:
		p.topics[peer] = slices.DeleteFunc(p.topics[peer], func(other []byte) bool { return bytes.Equal(other, topic) })
	case request[0] == subscribes && len(p.topics[peer]) < mostTopics:
		p.topics[peer] = append(p.topics[peer], topic)
		welcome := signer.Compose("iopub_welcome", nil, map[string]string{"subscription": string(topic)})
		welcome.Route = Frames{topic}
		peer.Send(signer.Sign(welcome))
	}
}

func (p *IOPub) forget(peer *Peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.topics, peer)
}

// Publish is safe for concurrent use.
func (p *IOPub) Publish(frames Frames) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for peer, topics := range p.topics {
		if slices.ContainsFunc(topics, func(topic []byte) bool { return bytes.HasPrefix(frames[0], topic) }) {
			peer.Send(frames)
		}
	}
}
