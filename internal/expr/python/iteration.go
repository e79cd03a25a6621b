package python

import (
	"context"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// find gives the first number below a count that passes a test, or -1. A long search goes through
// the task.
func (e *evaluator) find(count int64, test func(i int64) (bool, error)) (found int64, err error) {
	const short = 1024
	search := func(ctx context.Context, progress func(float64)) error {
		for found = 0; found < count; found++ {
			if found%short == 0 {
				progress(float64(found) / float64(count))
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if passes, err := test(found); passes || err != nil {
				return err
			}
		}
		found = -1
		return nil
	}
	outer := e.Task
	if count <= short {
		ctx := context.Background()
		if within, ok := outer.(subtask); ok {
			ctx = within.ctx
		}
		err = subtask{ctx}.Run("", search)
		return found, err
	}
	defer func() { e.Task = outer }()
	err = outer.Run(fmt.Sprintf("Search of %d items", count), func(ctx context.Context, progress func(float64)) error {
		e.Task = subtask{ctx}
		return search(ctx, progress)
	})
	return found, err
}

// subtask runs work that is part of some other, and ends with it.
type subtask struct{ ctx context.Context }

func (t subtask) Run(_ string, work func(context.Context, func(float64)) error) error {
	return work(t.ctx, func(float64) {})
}

// itemsOf gives what iterating over a value would.
func itemsOf(value types.Value) (types.Sequence, error) {
	items, ok := numba.Items(value)
	switch {
	case !ok && isArray(value):
		return nil, fmt.Errorf("TypeError: iteration over a 0-d array")
	case !ok:
		return nil, fmt.Errorf("TypeError: '%s' object is not iterable", classOf(value))
	}
	return items, nil
}
