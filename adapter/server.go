// Package adapter is the Debug Adapter Protocol server. It decodes each request, calls the session, and
// encodes the answer, with a file for each family of requests.
//
// One goroutine reads requests into an inbox. Each is then handled on a goroutine of its own, under the
// session's lock. They take that in order, and keep it unless they must wait, so a quick request is
// answered in its place and a slow one holds up no other.
package adapter

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/panics"
	"github.com/dap-numba/dap-numba/internal/session"
)

// Options adjust a session.
type Options struct {
	// Stdin, Stdout and Stderr, where set, are given to the program. Otherwise its input is empty and
	// its output becomes events. With a Stdin it stays in our process group, so that it can read a terminal.
	Stdin, Stdout, Stderr *os.File
	// StrictHeaders ends the session at any header that the protocol does not name. Use it on a TCP port.
	StrictHeaders bool
	// Launcher is the dap-numba executable, which a client's terminal runs to start the program.
	Launcher string
}

// Serve runs one session, until the client disconnects, the input ends or the context does. A launched
// program does not outlive it, unless the client asks for that; an attached one does.
// A process can serve only one session at a time, and must not wait for
// children of its own meanwhile.
func Serve(ctx context.Context, input io.Reader, output io.Writer, options Options) error {
	return serve(ctx, input, output, options, session.NewDebuggers)
}

// connection is what every request shares.
type connection struct {
	out     *outbox
	client  *client
	sources *sources
	session *session.Session
	targets targets
	memory  shownMemory
	// hangUp ends the session, once the current request has been answered.
	hangUp func()
}

func serve(ctx context.Context, input io.Reader, output io.Writer, options Options, debuggers session.DebuggerFactory) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	c := newConnection(dapio.NewWriter(output), options, debuggers, cancel)
	var handlers sync.WaitGroup
	defer func() {
		cancel()
		err = errors.Join(err, c.close())
		handlers.Wait()
		c.session.Wait()
	}()

	reader := dapio.NewReader(input)
	reader.Strict = options.StrictHeaders
	inbox := openInbox(ctx, reader)
	for {
		next, err := inbox.next(ctx)
		if next == nil {
			return err
		}
		c.out.Lock() // here, so that requests take it in order
		if ctx.Err() != nil {
			c.out.Unlock()
			return nil
		}
		handlers.Go(func() {
			defer panics.Log()
			defer c.out.Unlock()
			c.dispatch(next)
		})
	}
}

func newConnection(writer *dapio.Writer, options Options, debuggers session.DebuggerFactory, hangUp func()) *connection {
	c := &connection{out: &outbox{writer: writer}, hangUp: hangUp}
	c.client = newClient(c.out)
	c.sources = newSources(c.client)
	c.session = session.New(events{c.client, c.out, c.sources}, c.out, session.Options{
		Stdin: options.Stdin, Stdout: options.Stdout, Stderr: options.Stderr, Launcher: options.Launcher, Debuggers: debuggers,
	})
	c.sources.follow(c.session)
	return c
}

func (c *connection) close() error {
	c.out.Lock()
	defer c.out.Unlock()
	c.session.AllowCleanup()
	return c.session.Close(false)
}
