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
	requests chan incoming
	err      error    // why requests was closed, unless the input simply ended
	cancels  sync.Map // of the unanswered requests, by number
}

func openInbox(ctx context.Context, reader *dapio.Reader) *inbox {
	const readAhead = 64
	box := &inbox{requests: make(chan incoming, readAhead)}
	go func() {
		defer close(box.requests)
		for {
			data, err := reader.Read()
			if err != nil && !errors.Is(err, dapio.ErrTooLarge) {
				if !errors.Is(err, io.EOF) {
					box.err = err
				}
				return
			}
			select {
			case box.requests <- box.admit(ctx, data, err):
			case <-ctx.Done():
				return
			}
		}
	}()
	return box
}

func (box *inbox) admit(ctx context.Context, data []byte, refusal error) incoming {
	next := incoming{malformed: refusal}
	if refusal == nil {
		if err := json.Unmarshal(data, &next.Request); err != nil {
			next.malformed = fmt.Errorf("the message is not a valid request: %w", explainJSON(err))
		} else if next.Type == "response" {
			_ = json.Unmarshal(data, &next.reply) // one that makes no sense is a failure
		}
	}
	var target dap.CancelArguments
	if next.Command == "cancel" && json.Unmarshal(next.Arguments, &target) == nil {
		if request, err := strconv.Atoi(target.ProgressId); err == nil {
			target.RequestId = request
		}
		if cancel, waiting := box.cancels.Load(target.RequestId); waiting {
			cancel.(context.CancelFunc)()
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	box.cancels.Store(next.Seq, cancel)
	next.ctx, next.done = ctx, func() {
		box.cancels.Delete(next.Seq)
		cancel()
	}
	return next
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
