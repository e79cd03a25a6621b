package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/dap-numba/dap-numba/internal/jupyter/wire"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// channels are the proxy's sockets: those that front ends connect to, and those that lead to ipykernel.
type channels struct {
	connection wire.Connection
	signer     *wire.Signer
	control    *wire.Control
	iopub      *wire.IOPub
	closers    []func()
	// isListening is closed once the sockets above are there.
	isListening chan struct{}
	// toKernel holds requests until ipykernel has started.
	toKernel chan wire.Frames
}

func newChannels(connection wire.Connection) *channels {
	const mostWaiting = 1000
	return &channels{
		connection: connection, signer: wire.NewSigner(connection),
		isListening: make(chan struct{}), toKernel: make(chan wire.Frames, mostWaiting),
	}
}

// listen passes on each request on the control channel whose signature is right.
func (c *channels) listen(hear func(wire.Message, wire.Frames)) error {
	heartbeat, err := wire.ServeHeartbeat(c.connection)
	if err != nil {
		return fmt.Errorf("cannot open the heartbeat channel: %w", err)
	}
	c.closers = append(c.closers, heartbeat.Close)
	if c.iopub, err = wire.ServeIOPub(c.connection, c.signer); err != nil {
		return fmt.Errorf("cannot open the iopub channel: %w", err)
	}
	c.closers = append(c.closers, c.iopub.Close)
	c.control, err = wire.ServeControl(c.connection, func(frames wire.Frames) {
		message, err := c.signer.Verify(frames)
		if err != nil {
			logError(fmt.Errorf("a message on the control channel is ignored, as %w", err))
			return
		}
		<-c.isListening
		hear(message, frames)
	})
	if err != nil {
		return fmt.Errorf("cannot open the control channel: %w", err)
	}
	c.closers = append(c.closers, c.control.Close)
	close(c.isListening)
	return nil
}

func (c *channels) close() {
	for _, closeOne := range c.closers {
		closeOne()
	}
}

// relay passes messages to ipykernel and back, until it has ended. Their receivers verify them.
func (c *channels) relay(ctx context.Context, shared folder) {
	dir, err := os.Open(shared.path)
	if err != nil {
		logError(err)
		return
	}
	defer func() { _ = dir.Close() }()
	short := fmt.Sprintf("/proc/self/fd/%d/", dir.Fd()) // a socket's path has at most 107 bytes
	var relays sync.WaitGroup
	defer relays.Wait()
	relays.Go(func() {
		defer panics.Log()
		if peer, err := wire.DialSubscriber(ctx, "unix", short+"iopub"); err == nil {
			pump(ctx, peer, c.iopub.Publish)
		}
	})
	peer, err := wire.DialDealer(ctx, "unix", short+"control")
	if err != nil {
		return
	}
	relays.Go(func() {
		defer panics.Log()
		pump(ctx, peer, c.control.Reply)
	})
	for {
		select {
		case frames := <-c.toKernel:
			peer.Send(frames)
		case <-ctx.Done():
			return
		}
	}
}

// pump takes ipykernel's last words too. It does not wait for the socket to close, as a forked child may have it.
func pump(ctx context.Context, from *wire.Peer, to func(wire.Frames)) {
	defer from.Close()
	defer context.AfterFunc(ctx, func() {
		defer panics.Log()
		from.StopReceivingSoon()
	})()
	for {
		frames, err := from.Receive()
		if err != nil {
			return
		}
		to(frames)
	}
}

// forward drops a request if too many are waiting, as ZeroMQ would.
func (c *channels) forward(frames wire.Frames) {
	select {
	case c.toKernel <- frames:
	default:
	}
}

// publish takes the header of the request that is the cause, or nil.
func (c *channels) publish(kind string, parent json.RawMessage, content any) {
	message := c.signer.Compose(kind, parent, content)
	message.Route = wire.Frames{[]byte(kind)}
	c.iopub.Publish(c.signer.Sign(message))
}

func (c *channels) setState(request wire.Message, state string) {
	c.publish("status", request.Header, map[string]string{"execution_state": state})
}

// reply ends a request. Front ends wait for the idle state as well.
func (c *channels) reply(request wire.Message, kind string, content any) {
	message := c.signer.Compose(kind, request.Header, content)
	message.Route = request.Route
	c.control.Reply(c.signer.Sign(message))
	c.setState(request, "idle")
}
