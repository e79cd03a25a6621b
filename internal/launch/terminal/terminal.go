// Package terminal starts a program in a terminal that the client provides.
//
// The client runs a launcher there, which connects to the adapter. They exchange, as JSON: the
// terminal's environment; the command; the id of a process that is about to become it; the word to go
// on; and how it ended. The launcher kills the program if the connection closes first, unless told to spare it.
package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/backend/untraced"
	"github.com/dap-numba/dap-numba/internal/launch/peer"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Terminal is the adapter's end.
type Terminal struct {
	// Environment is the terminal's.
	Environment []string
	link
	isSpared bool
}

type link struct {
	conn net.Conn
	*json.Decoder
	*json.Encoder
}

func newLink(conn net.Conn) link { return link{conn, json.NewDecoder(conn), json.NewEncoder(conn)} }

// words keeps text that is not UTF-8, which JSON strings would not.
type words [][]byte

func wordsOf(texts ...string) (w words) {
	for _, text := range texts {
		w = append(w, []byte(text))
	}
	return w
}

func (w words) texts() (texts []string) {
	for _, word := range w {
		texts = append(texts, string(word))
	}
	return texts
}

type order struct {
	Args, Env words
	Dir       []byte
}

// Accept waits for the launcher, and closes the socket.
func Accept(ctx context.Context, socket net.Listener) (*Terminal, error) {
	defer func() { _ = socket.Close() }()
	stop := context.AfterFunc(ctx, func() {
		defer panics.Log()
		_ = socket.Close()
	})
	defer stop()
	for {
		conn, err := socket.Accept()
		if err != nil {
			return nil, errors.New("the terminal did not start the program")
		}
		t, environment := &Terminal{link: newLink(conn)}, words{}
		if peer.Check(conn) == nil && t.Decode(&environment) == nil {
			t.Environment = environment.texts()
			return t, nil
		}
		t.Close()
	}
}

// Launcher gives a way to start the program. With no attach function, it runs without debugging.
func (t *Terminal) Launcher(attach func(pid int) (backend.Process, error)) backend.Launcher {
	return func(command backend.Command) (process backend.Process, err error) {
		var pid int
		if err = t.Encode(order{wordsOf(append([]string{command.Path}, command.Args[1:]...)...), wordsOf(command.Env...), []byte(command.Dir)}); err == nil {
			err = t.Decode(&pid)
		}
		if err != nil {
			return nil, fmt.Errorf("the terminal did not start the program: %w", err)
		}
		if attach == nil {
			process = &plain{untraced.Refusal, t, pid}
		} else if process, err = attach(pid); err != nil {
			return nil, err
		}
		_ = t.Encode(true) // if the launcher is gone, so is the process, as Continue will find
		return process, nil
	}
}

// spared is sent in place of a signal.
const spared = syscall.Signal(-1)

// Spare has the launcher leave the program running after Close. The terminal may be nil.
func (t *Terminal) Spare() {
	if t != nil {
		t.isSpared = true
		_ = t.Encode(spared) // if the launcher is gone, so is the program
	}
}

// Close ends the launcher. The terminal may be nil.
func (t *Terminal) Close() {
	if t != nil {
		_ = t.conn.Close()
	}
}

// plain is a program that runs without debugging.
type plain struct {
	backend.Refusal
	terminal *Terminal
	pid      int
}

func (p *plain) PID() int       { return p.pid }
func (p *plain) Threads() []int { return procfs.Threads(p.pid) }

// Signal goes through the launcher, which knows whether the id is still the program's.
func (p *plain) Signal(signal syscall.Signal) error { return p.terminal.Encode(signal) }

func (p *plain) Continue() (backend.Stop, error) {
	exit := backend.Exit{Code: -1}
	_ = p.terminal.Decode(&exit) // if the terminal was closed, the status is unknown
	return backend.Stop{}, &exit
}

// Interrupt ends the wait of a Detach. Before Spare it does nothing, since hanging up would kill the program.
func (p *plain) Interrupt() {
	if p.terminal.isSpared {
		p.terminal.Close()
	}
}

func (p *plain) Detach() error { return nil }

func (p *plain) Close() error {
	p.terminal.Close()
	return nil
}
