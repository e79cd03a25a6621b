package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/panics"
	"github.com/dap-numba/dap-numba/types"
)

// rules decides what comes of a breakpoint's hit, in whichever debugger: the condition comes first, the
// hit count counts the hits at which that holds, and a log message takes the place of the stop.
type rules struct {
	stops       *debugger.Stops
	breakpoints *Breakpoints
	notify      func(text string)
	// open holds the stops, which no client sees, under which expressions are being evaluated.
	open map[*debugger.Stop]bool
	// closed means that the run is over.
	closed bool
}

func newRules(stops *debugger.Stops, breakpoints *Breakpoints, notify func(string)) *rules {
	return &rules{stops: stops, breakpoints: breakpoints, notify: notify, open: map[*debugger.Stop]bool{}}
}

// flawOf says what is wrong with a request in itself.
func flawOf(request debugger.Request) string {
	if _, ok := parseHitCondition(request.HitCondition); !ok {
		return fmt.Sprintf("A hit count is a number, alone or after one of == > >= < <= %%, not %.40q.", request.HitCondition)
	}
	return request.Refusal
}

// apply may release the lock, so the breakpoint may be removed, or the run end, meanwhile.
func (r *rules) apply(ctx context.Context, b *debugger.Breakpoint, frame debugger.Evaluator) debugger.Verdict {
	if r.closed || !r.breakpoints.exists(b) { // a debugger may be late to hear of either
		return debugger.Pass
	}
	if b.IsPlain() {
		return debugger.Break
	}
	stop := r.stops.Open(r.breakpoints.life(b), nil, debugger.Event{})
	r.open[stop] = true
	defer delete(r.open, stop)
	defer stop.Close()
	verdict := r.decide(stop.Query(ctx), b, frame)
	if r.closed { // the debugger must not touch the program again
		return debugger.Interrupted
	}
	return verdict
}

func (r *rules) decide(q *debugger.Query, b *debugger.Breakpoint, frame debugger.Evaluator) debugger.Verdict {
	holds, err := evaluateCondition(q, b.Condition, frame)
	switch {
	case r.closed || !r.breakpoints.exists(b):
		return debugger.Pass
	case errors.Is(err, debugger.ErrCancelled):
		r.notify(fmt.Sprintf("The condition %q was interrupted, so it may or may not hold here.", b.Condition))
		return debugger.Interrupted
	case err != nil: // a stop is never skipped, and the user must see the mistake
		mistake := fmt.Sprintf("The condition %q cannot be evaluated: %v", b.Condition, err)
		r.notify(mistake)
		r.breakpoints.noteMistake(b, mistake)
		return debugger.Break
	}
	r.breakpoints.noteMistake(b, "")
	if !holds {
		return debugger.Pass
	}
	picker, _ := parseHitCondition(b.HitCondition) // one that is flawed is never set
	if !picker.picks(r.breakpoints.countHit(b)) {
		return debugger.Pass
	}
	if b.LogMessage == "" {
		return debugger.Break
	}
	text := fillIn(b.LogMessage, func(expression string) string { return r.logText(q, expression, frame) })
	if !r.closed && r.breakpoints.exists(b) {
		r.notify(text)
	}
	return debugger.Pass
}

func evaluateCondition(q *debugger.Query, condition string, frame debugger.Evaluator) (holds bool, err error) {
	defer panics.AsError(&err)
	if condition == "" || frame == nil {
		return true, nil
	}
	return frame.Holds(q, condition)
}

func (r *rules) logText(q *debugger.Query, expression string, frame debugger.Evaluator) string {
	if r.closed {
		return ""
	}
	text, err := evaluateText(q, expression, frame)
	if err != nil {
		return types.Summary(types.Unavailable{Reason: err.Error()}, types.Style{})
	}
	return text
}

func evaluateText(q *debugger.Query, expression string, frame debugger.Evaluator) (text string, err error) {
	const width = 2000
	defer panics.AsError(&err)
	if frame == nil {
		return "", errors.New("there are no variables here")
	}
	return frame.Text(q, expression, width)
}

// close returns once no expression reads the program any more.
func (r *rules) close() {
	r.closed = true
	for stop := range r.open {
		stop.Close()
	}
}
