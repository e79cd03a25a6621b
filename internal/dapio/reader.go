// Package dapio frames protocol messages, for the server and for clients.
//
// It replaces go-dap's framing, which stops at 4 MiB, loses its place at a second header, and lets
// two writers interleave.
package dapio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// The limits on what is read.
const (
	MaxMessage    = 16 << 20
	MaxHeaderLine = 8 << 10
)

// ErrTooLarge refuses one message. The next can still be read.
var ErrTooLarge = errors.New("a message is limited to 16 MiB")

// Reader splits a stream into messages.
type Reader struct {
	// Strict ends the stream at any header that the protocol does not name, such as a web browser sends.
	Strict bool

	stream  *bufio.Reader
	refused int64 // the length of a body that has yet to be skipped
}

// NewReader buffers a stream.
func NewReader(stream io.Reader) *Reader {
	return &Reader{stream: bufio.NewReaderSize(stream, MaxHeaderLine)}
}

// Read gives the next message's JSON, or io.EOF if the stream ends between two messages.
func (r *Reader) Read() ([]byte, error) {
	if _, err := io.CopyN(io.Discard, r.stream, r.refused); err != nil {
		return nil, err
	}
	r.refused = 0
	length, err := r.readHeader()
	if err != nil {
		return nil, err
	}
	if length > MaxMessage {
		r.refused = length
		return nil, fmt.Errorf("%w, and this one has %d bytes", ErrTooLarge, length)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(r.stream, body); err != nil {
		return nil, errors.New("the input ended inside a message")
	}
	return body, nil
}

func (r *Reader) readHeader() (length int64, err error) {
	length = -1
	for started := false; ; {
		raw, err := r.stream.ReadSlice('\n')
		line := strings.TrimSpace(string(raw))
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return 0, errors.New("a header line is limited to 8 KiB")
		case errors.Is(err, io.EOF) && (started || line != ""):
			return 0, errors.New("the input ended inside a header")
		case err != nil:
			return 0, err
		case line == "" && !started:
			continue
		case line == "" && length < 0:
			return 0, errors.New("a message has no Content-Length header")
		case line == "":
			return length, nil
		}
		started = true
		name, value, isHeader := strings.Cut(line, ":")
		if !isHeader || r.Strict && !strings.EqualFold(name, "Content-Length") && !strings.EqualFold(name, "Content-Type") {
			return 0, fmt.Errorf("%.40q is not a Debug Adapter Protocol header", line)
		}
		if strings.EqualFold(name, "Content-Length") {
			if length, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil || length < 0 {
				return 0, fmt.Errorf("%.40q does not give a length", line)
			}
		}
	}
}
