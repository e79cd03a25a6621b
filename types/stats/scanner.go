// Package stats reduces arrays: the [stats] row, and sums, extremes and searches for expressions.
//
// A scan halves its array until the parts are blocks, hands halves to idle cores, and merges the
// results on the way back. So it needs a block of memory for each core, and its result does not
// depend on how many there are. The halves are those of NumPy's pairwise sum.
package stats

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// MaxTemporaries is the most bytes that one Scanner's results can take.
const MaxTemporaries = 1 << 30

// Scanner makes the scans of one request.
type Scanner struct {
	Task types.Task
	used int64
}

// Reserve counts some temporaries, or refuses them.
func (s *Scanner) Reserve(count int64, size uint64) error {
	if count > (MaxTemporaries-s.used)/int64(size) {
		return fmt.Errorf("MemoryError: an expression's temporaries are limited to 1 GiB, and this needs %d more elements of %d bytes", count, size)
	}
	s.used += count * int64(size)
	return nil
}

func (s *Scanner) allocate(count int64, size uint64) ([]byte, error) {
	if err := s.Reserve(count, size); err != nil {
		return nil, err
	}
	return make([]byte, count*int64(size)), nil
}

// scan is one pass over some elements.
type scan struct {
	ctx      context.Context
	fail     context.CancelCauseFunc // so that one core's error stops the others
	progress func(float64)
	total    int64
	done     atomic.Int64
	idle     chan struct{} // a token for each core that has no work
}

// run makes a pass through the task, unless it is too short to be worth that.
func (s *Scanner) run(title string, total int64, work func(*scan) error) error {
	task := s.Task
	if total <= ndarray.BlockLength {
		task = types.Inline{}
	}
	return task.Run(fmt.Sprintf("%s of %d elements", title, total), func(ctx context.Context, progress func(float64)) error {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		pass := &scan{ctx: ctx, fail: fail, progress: progress, total: total, idle: make(chan struct{}, runtime.GOMAXPROCS(0))}
		for range cap(pass.idle) - 1 {
			pass.idle <- struct{}{}
		}
		return work(pass)
	})
}

func (s *scan) advance(count int64) {
	s.progress(float64(s.done.Add(count)) / float64(max(s.total, 1)))
}

// half is where NumPy cuts a sum.
func half(length int64) int64 { return cmp.Or(length/2&^7, length/2) }

// divide works out a result for each part of an interval, none longer than the grain, and merges them in order.
func divide[R any](s *scan, whole types.Interval, grain int64, part func(types.Interval) (R, error), merge func(left, right R) R) (result R, err error) {
	if s.ctx.Err() != nil {
		return result, context.Cause(s.ctx)
	}
	if whole.Len() <= grain {
		if result, err = part(whole); err != nil {
			s.fail(err)
		}
		return result, err
	}
	middle := whole.Start + half(whole.Len())
	var right R
	wait := s.share(func() (err error) {
		right, err = divide(s, types.Interval{Start: middle, End: whole.End}, grain, part, merge)
		return err
	})
	left, err := divide(s, types.Interval{Start: whole.Start, End: middle}, grain, part, merge)
	if err = cmp.Or(err, wait()); err != nil {
		return result, err
	}
	return merge(left, right), nil
}

// share gives some work to an idle core, or else keeps it for the wait.
func (s *scan) share(work func() error) (wait func() error) {
	select {
	case <-s.idle:
	default:
		return work
	}
	finished := make(chan error, 1)
	go func() {
		defer func() {
			if failure := recover(); failure != nil {
				finished <- fmt.Errorf("internal error in dap-numba: %v", failure)
			}
			s.idle <- struct{}{}
		}()
		finished <- work()
	}()
	return func() error {
		s.idle <- struct{}{} // others can use this core meanwhile
		defer func() { <-s.idle }()
		return <-finished
	}
}
