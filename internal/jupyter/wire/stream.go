package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
	"sync"
)

// The layout of ZMTP 3: a greeting, and then frames, each with a byte of flags and a length.
const (
	greetingSize = 64
	moreFlag     = 1
	longFlag     = 2
)

// stream buffers a connection for zmq4, which reads and writes each frame in two calls. It also looks at each length
// first, since zmq4 allocates whatever that says.
type stream struct {
	net.Conn
	reader *bufio.Reader
	// unread is what is left of the greeting or the frame, and size is that of the message so far.
	unread, size, largest uint64

	mu        sync.Mutex
	writer    *bufio.Writer
	isBatched bool
}

func newStream(conn net.Conn, largest uint64) *stream {
	const buffer = 32 << 10
	return &stream{
		Conn: conn, reader: bufio.NewReaderSize(conn, buffer), writer: bufio.NewWriterSize(conn, buffer),
		unread: greetingSize, largest: largest,
	}
}

func (s *stream) Read(data []byte) (int, error) {
	if s.unread == 0 {
		if err := s.beginFrame(); err != nil {
			return 0, err
		}
	}
	count, err := s.reader.Read(data[:min(uint64(len(data)), s.unread)])
	s.unread -= uint64(count)
	return count, err
}

func (s *stream) beginFrame() error {
	const overhead = 64 // of holding a frame, even an empty one
	start, err := s.reader.Peek(2)
	if err != nil {
		return err
	}
	length := uint64(start[1])
	if start[0]&longFlag != 0 {
		if start, err = s.reader.Peek(9); err != nil {
			return err
		}
		length = binary.BigEndian.Uint64(start[1:])
	}
	if length > s.largest || s.size+length > s.largest {
		return errors.New("the message is too large")
	}
	s.unread = uint64(len(start)) + length
	s.size += overhead + length
	if start[0]&moreFlag == 0 {
		s.size = 0
	}
	return nil
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	count, err := s.writer.Write(data)
	if err != nil || s.isBatched {
		return count, err
	}
	return count, s.writer.Flush()
}

// batch sends what a function writes in as few calls as it can.
func (s *stream) batch(write func() error) error {
	s.mu.Lock()
	s.isBatched = true
	s.mu.Unlock()
	err := write()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isBatched = false
	return errors.Join(err, s.writer.Flush())
}
