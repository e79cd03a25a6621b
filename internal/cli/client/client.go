// Package client is a headless Debug Adapter Protocol client. It drives `dap-numba run` and the
// end-to-end tests, in the manner of one editor or another.
package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
)

// Message is a response, an event or a request of the adapter's.
type Message struct {
	Type       string          `json:"type"`
	Seq        int             `json:"seq"`
	Arguments  json.RawMessage `json:"arguments"`
	Event      string          `json:"event"`
	Command    string          `json:"command"`
	RequestSeq int             `json:"request_seq"`
	Success    bool            `json:"success"`
	Message    string          `json:"message"`
	Body       json.RawMessage `json:"body"`
}

// Decode reads the message's body into a pointer, if there are both.
func (m Message) Decode(body any) error {
	if body == nil || m.Body == nil {
		return nil
	}
	return json.Unmarshal(m.Body, body)
}

// outcome gives a response's failure, or else decodes its body.
func (m Message) outcome(body any) error {
	if !m.Success {
		return errors.New(m.Message)
	}
	return m.Decode(body)
}

// Client talks to an adapter process. Only Close, Send and Answer may be called from a second goroutine, unless it is shared.
type Client struct {
	Profile Profile
	// Observe, if set, sees each message's JSON as it is read.
	Observe func([]byte)

	adapter *exec.Cmd
	input   io.WriteCloser
	writer  *dapio.Writer
	reader  *dapio.Reader
	events  []Message // those that came while a response was awaited
	wait    func() error
	waiters *waiters // once it is shared
}

// Start runs an adapter that serves on its standard streams.
func Start(adapter *exec.Cmd, profile Profile) (*Client, error) {
	input, err := adapter.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := adapter.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := adapter.Start(); err != nil {
		return nil, err
	}
	return &Client{
		Profile: profile, adapter: adapter, input: input, writer: dapio.NewWriter(input), reader: dapio.NewReader(output),
		wait: sync.OnceValue(func() error {
			_, _ = io.Copy(io.Discard, output) // or the adapter might block on its last words
			return adapter.Wait()
		}),
	}, nil
}

// Connect talks to an adapter that is listening.
func Connect(conn io.ReadWriteCloser, profile Profile) *Client {
	return &Client{Profile: profile, input: conn, writer: dapio.NewWriter(conn), reader: dapio.NewReader(conn), wait: func() error { return nil }}
}

// AdapterPID identifies the adapter's process.
func (c *Client) AdapterPID() int { return c.adapter.Process.Pid }

// Send makes a request without waiting, and gives its number for Await.
func (c *Client) Send(command string, arguments any) (int, error) {
	return c.writer.Request(command, arguments)
}

// Await reads a request's response into body, which may be nil. Responses to earlier ones are dropped.
func (c *Client) Await(request int, body any) error {
	for {
		message, err := c.read()
		switch {
		case err != nil:
			return err
		case message.Type != "response":
			c.events = append(c.events, message)
		case message.RequestSeq == request:
			return message.outcome(body)
		}
	}
}

// Call is Send, then Await.
func (c *Client) Call(command string, arguments, body any) error {
	if c.waiters != nil {
		return c.callShared(command, arguments, body)
	}
	request, err := c.Send(command, arguments)
	if err != nil {
		return err
	}
	return c.Await(request, body)
}

// Answer responds to a request of the adapter's. It has failed if there is a message.
func (c *Client) Answer(request Message, body any, message string) error {
	return c.writer.Respond(dap.Request{ProtocolMessage: dap.ProtocolMessage{Seq: request.Seq}, Command: request.Command}, body, message)
}

// NextEvent waits for an event, or a request.
func (c *Client) NextEvent() (Message, error) {
	if len(c.events) > 0 {
		event := c.events[0]
		c.events = c.events[1:]
		return event, nil
	}
	for {
		if message, err := c.read(); err != nil || message.Type != "response" {
			return message, err
		}
	}
}

func (c *Client) read() (message Message, err error) {
	data, err := c.reader.Read()
	if err != nil {
		return message, fmt.Errorf("the adapter stopped answering: %w", err)
	}
	if c.Observe != nil {
		c.Observe(data)
	}
	return message, json.Unmarshal(data, &message)
}

// Close ends the adapter's input, at which it ends the program and itself. Any call in progress fails.
func (c *Client) Close() { _ = c.input.Close() }

// Wait closes the client and waits for the adapter to exit.
func (c *Client) Wait() error {
	c.Close()
	return c.wait()
}
