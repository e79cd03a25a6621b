package debugger

import (
	"context"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// mostScans bounds the memory and the cores that a client can tie up. Each scan may use every core.
const mostScans = 4

// scans is the long work that reads a stopped program. It never takes the session's lock, so the
// holder of that can wait for it.
type scans struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running errgroup.Group
	slots   *semaphore.Weighted
}

func newScans(ctx context.Context) *scans {
	ctx, cancel := context.WithCancel(ctx)
	return &scans{ctx: ctx, cancel: cancel, slots: semaphore.NewWeighted(mostScans)}
}

// within gives a context that ends with another, or with the scans.
func (s *scans) within(ctx context.Context) (context.Context, context.CancelFunc) {
	return either(s.ctx, ctx)
}

// start delivers the work's outcome. ctx must come from within.
func (s *scans) start(ctx context.Context, work func() error) <-chan error {
	finished := make(chan error, 1)
	s.running.Go(func() error {
		defer panics.Log()
		finished <- s.inSlot(ctx, work)
		return nil // one scan's failure is nothing to the others
	})
	return finished
}

func (s *scans) inSlot(ctx context.Context, work func() error) (err error) {
	defer panics.AsError(&err)
	if err := s.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.slots.Release(1)
	return work()
}

// end returns once nothing reads the program any more.
func (s *scans) end() {
	s.cancel()
	_ = s.running.Wait() // each has delivered its own error
}

// either ends with the first context, at once, and with the second soon after.
func either(first, second context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(first)
	if second.Err() != nil {
		cancel()
	}
	forget := context.AfterFunc(second, func() {
		defer panics.Log()
		cancel()
	})
	return ctx, func() {
		forget()
		cancel()
	}
}
