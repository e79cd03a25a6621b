package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync"
	"time"
)

const protocolVersion = "5.3"

var (
	delimiter = []byte("<IDS|MSG>")
	hashes    = map[string]func() hash.Hash{"hmac-sha256": sha256.New, "hmac-sha384": sha512.New384, "hmac-sha512": sha512.New}
)

// Frames are the parts of a ZeroMQ message.
type Frames [][]byte

// Message is one of Jupyter's.
type Message struct {
	// Route is the frames before the delimiter: a topic, or the way back to a client.
	Route Frames
	// Type is from the header.
	Type                              string
	Header, Parent, Metadata, Content json.RawMessage
	Buffers                           Frames
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// Signer signs and verifies messages. It is safe for concurrent use.
type Signer struct {
	key     []byte // with none, the protocol has no signatures
	hash    func() hash.Hash
	session string

	mu sync.Mutex
	// The signatures that have been accepted, in two generations so that they take bounded room.
	recent, earlier map[string]bool
}

// NewSigner uses a connection's key.
func NewSigner(c Connection) *Signer {
	return &Signer{key: []byte(c.Key), hash: hashes[c.Scheme], session: rand.Text(), recent: map[string]bool{}}
}

func (s *Signer) signature(signed Frames) []byte {
	if len(s.key) == 0 {
		return nil
	}
	mac := hmac.New(s.hash, s.key)
	for _, part := range signed {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// Compose makes a message. parent is the header of the request that caused it, or nil.
func (s *Signer) Compose(kind string, parent json.RawMessage, content any) Message {
	m := Message{Type: kind, Parent: parent, Metadata: []byte("{}"), Content: Marshal(content)}
	if parent == nil {
		m.Parent = []byte("{}")
	}
	date := time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")
	m.Header = Marshal(header{ID: rand.Text(), Type: kind, Session: s.session, Username: "dap-numba", Date: date, Version: protocolVersion})
	return m
}

// Marshal is for values that JSON can always hold.
func Marshal(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Sign gives a message's frames.
func (s *Signer) Sign(m Message) Frames {
	signed := Frames{m.Header, m.Parent, m.Metadata, m.Content}
	return slices.Concat(m.Route, Frames{delimiter, s.signature(signed)}, signed, m.Buffers)
}

// Verify reads a message, unless its signature is wrong or has been seen before.
func (s *Signer) Verify(frames Frames) (Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, delimiter) })
	if at < 0 || len(frames) < at+6 {
		return Message{}, errors.New("it is not a Jupyter message")
	}
	signature, signed := frames[at+1], frames[at+2:at+6]
	if len(s.key) > 0 && !hmac.Equal(signature, s.signature(signed)) {
		return Message{}, errors.New("its signature is wrong")
	}
	if len(s.key) > 0 && s.isReplayed(string(signature)) {
		return Message{}, errors.New("it has been sent before")
	}
	var own, parent struct {
		ID   string `json:"msg_id"`
		Type string `json:"msg_type"`
	}
	if err := errors.Join(json.Unmarshal(signed[0], &own), json.Unmarshal(signed[1], &parent)); err != nil {
		return Message{}, fmt.Errorf("a header is malformed: %w", err)
	}
	return Message{
		Route: frames[:at], Type: own.Type,
		Header: signed[0], Parent: signed[1], Metadata: signed[2], Content: signed[3], Buffers: frames[at+6:],
	}, nil
}

func (s *Signer) isReplayed(signature string) bool {
	const generation = 1 << 16 // as many as ipykernel remembers
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recent[signature] || s.earlier[signature] {
		return true
	}
	if len(s.recent) == generation {
		s.recent, s.earlier = map[string]bool{}, s.recent
	}
	s.recent[signature] = true
	return false
}
