package debugger

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dap-numba/dap-numba/internal/panics"
	"github.com/dap-numba/dap-numba/types"
)

// ErrCancelled has the text that the protocol prescribes.
var ErrCancelled = errors.New("cancelled")

// Query is one request's work on a stop. Its ways to wait all release the session's lock. If one
// succeeds, the stop is still open.
type Query struct {
	Stop *Stop
	// Tree and Style are how the client wants its rows.
	Tree  types.Client
	Style types.Style
	// Progress may be nil.
	Progress Progress

	request context.Context
	lock    sync.Locker
}

var _ types.Task = (*Query)(nil)

// Progress shows a long scan to the user. It is called without the lock.
type Progress interface {
	Begin(title string)
	Update(fraction float64)
	End()
}

const (
	// A scan that is over by then keeps the lock, and so its place among the responses.
	patience       = 20 * time.Millisecond
	progressPeriod = 200 * time.Millisecond
)

// Run implements types.Task: it makes the work one of the stop's scans.
func (q *Query) Run(title string, work func(ctx context.Context, progress func(done float64)) error) error {
	scans := q.Stop.currentScans()
	ctx, cancel := scans.within(q.request)
	defer cancel()

	var fraction atomic.Uint64
	finished := scans.start(ctx, func() error {
		return work(ctx, func(done float64) { fraction.Store(math.Float64bits(done)) })
	})
	var err error
	select {
	case err = <-finished:
	case <-time.After(patience):
		Unlocked(q.lock, func() { err = q.report(title, &fraction, finished) })
	}
	if ctx.Err() != nil {
		return ErrCancelled
	}
	return err
}

// report shows how far a scan is, until it finishes.
func (q *Query) report(title string, fraction *atomic.Uint64, finished <-chan error) error {
	if q.Progress == nil {
		return <-finished
	}
	q.Progress.Begin(title)
	defer q.Progress.End()
	for {
		select {
		case err := <-finished:
			return err
		case <-time.After(progressPeriod):
			q.Progress.Update(math.Float64frombits(fraction.Load()))
		}
	}
}

// Uncancellable gives the same query, but to end only with the stop.
func (q *Query) Uncancellable() *Query {
	lasting := *q
	lasting.request, lasting.Progress = context.WithoutCancel(q.request), nil
	return &lasting
}

// Await is a Wait that shows the user, if it lasts, that there is something to cancel.
func (q *Query) Await(title string, wait func(context.Context) error) error {
	return q.Wait(func(ctx context.Context) error {
		if q.Progress == nil {
			return wait(ctx)
		}
		begun := make(chan struct{})
		timer := time.AfterFunc(progressPeriod, func() {
			defer panics.Log()
			defer close(begun)
			q.Progress.Begin(title)
		})
		defer func() {
			if !timer.Stop() {
				<-begun
				q.Progress.End()
			}
		}()
		return wait(ctx)
	})
}

// Wait is for an answer from elsewhere. The function must return once its context ends.
func (q *Query) Wait(wait func(context.Context) error) (err error) {
	ctx, cancel := q.Stop.within(q.request)
	defer cancel()
	Unlocked(q.lock, func() { err = wait(ctx) })
	if ctx.Err() != nil {
		return ErrCancelled
	}
	return err
}
