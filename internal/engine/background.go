package engine

import (
	"cmp"
	"context"
	"sync"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

// background does a runtime's long work without the lock, while the process stands at a trap.
// Only the end of the session cancels it.
type background struct {
	lock    sync.Locker
	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup
}

var _ types.Task = (*background)(nil)

func newBackground(lock sync.Locker) *background {
	ctx, cancel := context.WithCancel(context.Background())
	return &background{lock: lock, ctx: ctx, cancel: cancel}
}

// Run implements types.Task. It gives context.Canceled if the process has been given up meanwhile.
func (b *background) Run(_ string, work func(context.Context, func(float64)) error) (err error) {
	b.working.Add(1)
	debugger.Unlocked(b.lock, func() {
		defer b.working.Done()
		err = work(b.ctx, func(float64) {})
	})
	return cmp.Or(b.ctx.Err(), err)
}

// end returns once no work is under way. The lock is held.
func (b *background) end() {
	b.cancel()
	b.working.Wait()
}
