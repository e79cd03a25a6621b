package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// incoming is a request on its way to a handler.
type incoming struct {
	dapio.Request[json.RawMessage]
	reply                 // if it is a response to a request of ours
	ctx   context.Context // ends if the request is cancelled
	done  func()
	// malformed, if set, is the answer.
	malformed error
}

// inbox reads ahead of the session, so that a cancel can overtake the request that it names.
type inbox struct {
	requests chan *incoming
	err      error    // why requests was closed, unless the input simply ended
	cancels  sync.Map // of the unanswered requests, by number
}

func openInbox(ctx context.Context, reader *dapio.Reader) *inbox {
	const readAhead = 64
	box := &inbox{requests: make(chan *incoming, readAhead)}
	go func() {
		defer panics.Log()
		defer close(box.requests)
		box.err = box.fill(ctx, reader)
	}()
	return box
}

func (box *inbox) fill(ctx context.Context, reader *dapio.Reader) (err error) {
	defer panics.AsError(&err)
	for {
		data, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, dapio.ErrTooLarge) {
			return err
		}
		select {
		case box.requests <- box.admit(ctx, data, err):
		case <-ctx.Done():
			return nil
		}
	}
}

// next gives nil once the input or the context has ended.
func (box *inbox) next(ctx context.Context) (*incoming, error) {
	select {
	case next, open := <-box.requests:
		if !open {
			return nil, box.err
		}
		return next, nil
	case <-ctx.Done():
		return nil, nil
	}
}

func (box *inbox) admit(ctx context.Context, data []byte, refusal error) *incoming {
	next := &incoming{malformed: refusal}
	if refusal == nil {
		next.malformed = next.parse(data)
	}
	if next.Command == "cancel" {
		box.cancel(next.Arguments)
	}
	ctx, cancel := context.WithCancel(ctx)
	box.cancels.Store(next.Seq, cancel)
	next.ctx = ctx
	next.done = func() {
		box.cancels.Delete(next.Seq)
		cancel()
	}
	return next
}

func (next *incoming) parse(data []byte) error {
	if err := json.Unmarshal(data, &next.Request); err != nil {
		return fmt.Errorf("the message is not a valid request: %w", explainJSON(err))
	}
	if next.Type == "response" {
		_ = json.Unmarshal(data, &next.reply) // one that makes no sense is a failure
	}
	return nil
}

func (box *inbox) cancel(arguments json.RawMessage) {
	var target dap.CancelArguments
	if json.Unmarshal(arguments, &target) != nil {
		return
	}
	if request, err := strconv.Atoi(target.ProgressId); err == nil { // a scan's progress is named for its request
		target.RequestId = request
	}
	if cancel, waiting := box.cancels.Load(target.RequestId); waiting {
		cancel.(context.CancelFunc)()
	}
}

// explainJSON rewords an error that would name Go's types.
func explainJSON(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case wrong.Field == "":
		return fmt.Errorf("expected an object, not a JSON %s", wrong.Value)
	}
	return fmt.Errorf("%q cannot be a JSON %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
}
