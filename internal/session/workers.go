package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// workers are the goroutines of a session and its debuggers.
type workers struct {
	sync.Locker
	client  Client
	running sync.WaitGroup
}

func newWorkers(lock sync.Locker, client Client) *workers {
	return &workers{Locker: lock, client: client}
}

// Spawn implements debugger.Host.
func (w *workers) Spawn(work func()) {
	w.running.Go(func() {
		defer panics.Log()
		w.Lock()
		defer w.Unlock()
		if err := panics.Catch(work); err != nil {
			w.client.Output("console", err.Error()+"\n")
		}
	})
}

func (w *workers) wait() { w.running.Wait() }

// clientPatience is how long a client may take to open a terminal or a session.
const clientPatience = 2 * time.Minute

// ask makes a request of the client, and releases the lock until its effect has come. wait's context
// ends if the client refuses.
func (w *workers) ask(session context.Context, request func(context.Context, func(error)) error, wait func(context.Context) error) error {
	ctx, refuse := context.WithCancelCause(session)
	defer refuse(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, clientPatience, errors.New("the editor took too long"))
	defer cancel()
	err := request(ctx, refuse)
	if err != nil {
		return err
	}
	debugger.Unlocked(w, func() { err = wait(ctx) })
	if session.Err() != nil || err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
