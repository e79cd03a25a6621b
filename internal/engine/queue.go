package engine

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// queue holds the stops that threads have reached together. They are shown one at a time, and the
// process does not move in between.
type queue struct{ stops []debugger.Event }

func (q *queue) isEmpty() bool { return len(q.stops) == 0 }

func (q *queue) clear() { q.stops = nil }

func (q *queue) add(stop debugger.Event) { q.stops = append(q.stops, stop) }

func (q *queue) addFirst(stop debugger.Event) { q.stops = slices.Insert(q.stops, 0, stop) }

// prefer puts a thread's stop first, if it has one.
func (q *queue) prefer(thread int) {
	i := slices.IndexFunc(q.stops, func(stop debugger.Event) bool { return stop.Thread == thread })
	if i > 0 {
		q.stops[0], q.stops[i] = q.stops[i], q.stops[0]
	}
}

// dropStepEnds follows any stop: a step that any thread may end is over for all.
func (q *queue) dropStepEnds() {
	q.stops = slices.DeleteFunc(q.stops, func(stop debugger.Event) bool { return stop.Breakpoints == nil && stop.Exception == nil })
}

// next skips a stop whose breakpoints have all been removed since.
func (q *queue) next(exists func(*debugger.Breakpoint) bool) (debugger.Event, bool) {
	for len(q.stops) > 0 {
		stop := q.stops[0]
		q.stops = q.stops[1:]
		if len(stop.Breakpoints) == 0 || slices.ContainsFunc(stop.Breakpoints, exists) {
			return stop, true
		}
	}
	return debugger.Event{}, false
}
