package forked

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// patience is for all but the console, where the user is there to cancel.
const patience = 30 * time.Second

// An editor cancels these of its own accord, as when the user types on. That must not cost the console its names.
var brief = []string{"complete", "hover", "scope", "children"}

// replica is a copy that stands for a frame.
type replica struct {
	*process
	// made has the names that the console has bound.
	made []string
	// structure is what must not change in it: see describe.
	structure []symbols.Range
	// isStale means that the program's memory has been written since the frame was described.
	isStale bool
	// isWriting means that the program is being written from this copy, which needs no echo.
	isWriting bool
	// isSpoilt means that it differs from the program for good.
	isSpoilt bool
}

// unavailable is the error when there can be no copy.
type unavailable struct{ error }

// ask makes a request of the frame's copy, which it makes if need be. It may release the lock.
func (f *Frame) ask(q *debugger.Query, wanted request) (answer, *replica, error) {
	if err := f.takeTurn(q); err != nil {
		return answer{}, nil, err
	}
	defer f.turn.Release(1)
	if slices.Contains(brief, wanted.Do) {
		q = q.Uncancellable()
	}
	if f.replica == nil && wanted.Handle != 0 {
		return answer{}, nil, errGone
	}
	if f.replica == nil {
		if err := f.begin(q); err != nil {
			return answer{}, nil, err
		}
	}
	r := f.replica
	wanted.Hex = q.Style.Hex
	next, err := f.converse(q, r, wanted)
	if err != nil {
		return next, nil, err
	}
	r.made = next.Made
	if r.isSpoilt {
		// Its arrays may have been freed there, so what it knows of the program's memory no longer holds.
		f.forget(q, r)
		return next, nil, errors.New("that changed a list, a dict or an object of the compiled code's, but only in a copy of the program: the change is lost")
	}
	if next.Error != "" {
		return next, nil, errors.New(next.Error)
	}
	return next, r, nil
}

func (f *Frame) takeTurn(q *debugger.Query) error {
	if f.turn.TryAcquire(1) {
		return nil
	}
	hasTurn := false
	err := q.Wait(func(ctx context.Context) error {
		err := f.turn.Acquire(ctx, 1)
		hasTurn = err == nil
		return err
	})
	if err != nil && hasTurn {
		f.turn.Release(1)
	}
	return err
}

func (f *Frame) begin(q *debugger.Query) error {
	forker, canFork := f.Process.(backend.Forker)
	if !canFork {
		return unavailable{errors.New("a core file cannot run Python")}
	}
	python, err := f.Python()
	if err != nil {
		return unavailable{err}
	}
	forked, err := fork(forker, f.Thread, python, q.Stop.Console().Print)
	if err != nil {
		return unavailable{err}
	}
	r := &replica{process: forked, isStale: true}
	f.replica, f.copies.live[r] = r, true
	q.Stop.OnClose(func() { f.discard(r) })
	first, err := f.converse(q, r, request{})
	if err == nil && first.Error != "" {
		f.discard(r)
		err = errors.New("the copy of the program could not start: " + first.Error)
	}
	if err != nil && !errors.Is(err, debugger.ErrCancelled) {
		return unavailable{err}
	}
	return err
}

func (f *Frame) discard(r *replica) {
	delete(f.copies.live, r)
	if f.replica == r {
		f.replica = nil
	}
	r.end()
	if f.turn.TryAcquire(1) { // or whoever has the turn hangs up
		r.hangUp()
		f.turn.Release(1)
	}
}

// forget is discard while the stop goes on. It needs the turn.
func (f *Frame) forget(q *debugger.Query, r *replica) {
	wasLive := f.copies.live[r]
	f.discard(r)
	r.hangUp()
	if wasLive && len(r.made) > 0 {
		q.Stop.Console().Say("The console's names are gone with its copy of the program: " + strings.Join(r.made, ", ") + ".")
	}
}

// converse goes on until the copy has nothing more to ask.
func (f *Frame) converse(q *debugger.Query, r *replica, message request) (next answer, err error) {
	isPatient := message.Do == "execute"
	title := fmt.Sprintf("Running %.40s", strings.TrimSpace(message.Text))
	for isFirst := true; isFirst || next.asks(); isFirst = false {
		if !isFirst {
			message = request{}
			if err = f.serve(q, r, next); err != nil {
				message.Error = err.Error()
			}
		}
		if r.isStale && (isFirst || next.Store != nil) && !errors.Is(err, debugger.ErrCancelled) {
			message.Frame, r.structure = f.describe()
			r.isStale = false
		}
		if !errors.Is(err, debugger.ErrCancelled) {
			err = q.Await(title, func(ctx context.Context) (err error) {
				if !isPatient {
					var cancel func()
					ctx, cancel = context.WithTimeoutCause(ctx, patience, fmt.Errorf("Python took over %v: the console has no such limit", patience)) //nolint:staticcheck // a name
					defer cancel()
				}
				next, err = r.exchange(ctx, message)
				return err
			})
		}
		if err != nil {
			f.forget(q, r)
			return next, err
		}
	}
	return next, nil
}

// serve does what the copy has asked for.
func (f *Frame) serve(q *debugger.Query, r *replica, asked answer) error {
	switch {
	case asked.Say != "":
		q.Stop.Console().Say(types.Printable(asked.Say))
		return nil
	case r.isSpoilt:
		return nil
	case asked.Undo != nil:
		return f.undo(q, r, *asked.Undo)
	case asked.Commit != nil:
		return f.commit(q, r, *asked.Commit)
	case f.Own == nil || asked.Store.Value.Array == nil:
		return errors.New("there is nothing to set")
	}
	_, err := f.Own.AssignValue(q, asked.Store.Target, f.arrayOf(r, asked.Store.Value.Array).First())
	return err
}

// undo takes back what the copy has written to its image of the program's arrays.
func (f *Frame) undo(q *debugger.Query, r *replica, spans []span) error {
	if !r.agrees(f.Memory, r.structure) {
		r.isSpoilt = true
		return nil
	}
	changed := map[string]bool{}
	err := q.Run("Checking the arrays", func(ctx context.Context, _ func(float64)) error {
		for _, within := range spans {
			found, err := r.differences(ctx, f.Process, within)
			if err != nil || found == nil { // one that cannot be read spoils nothing else
				continue
			}
			changed[within.Name] = true
			if err := transfer(found, f.Process, r.overwrite); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && len(changed) > 0 {
		names := strings.Join(slices.Sorted(maps.Keys(changed)), ", ")
		q.Stop.Console().Say(fmt.Sprintf("The write to %s is lost: it was made in a copy of the program. Only an assignment, such as x[:] = …, reaches the program.", types.Printable(names)))
	}
	return err
}

// commit writes an assignment through to the program: all of it, or if it is cancelled, none.
func (f *Frame) commit(q *debugger.Query, r *replica, within span) error {
	var found []symbols.Range
	err := q.Run("Assigning", func(ctx context.Context, _ func(float64)) (err error) {
		found, err = r.differences(ctx, f.Process, within)
		return err
	})
	if err != nil {
		return err
	}
	r.isWriting = true
	defer func() { r.isWriting = false }()
	return transfer(found, r, func(data []byte, addr uint64) error { return types.Place{Memory: f.Memory, Addr: addr}.Write(data) })
}
