package session

import (
	"math"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

var _ debugger.HitCounter = (*host)(nil)

// HitsToPass gives none for a breakpoint that the interpreter has too, whose hits go into the same count.
func (h *host) HitsToPass(breakpoint *debugger.Breakpoint) (int64, bool) {
	known := h.breakpoints.records[breakpoint]
	if known == nil || h.breakpoints.interpreter.Status(breakpoint).Bound {
		return 0, known != nil
	}
	picker, _ := parseHitCondition(breakpoint.HitCondition) // one that is flawed is never set
	return int64(picker.passesAfter(known.hits)), true
}

// shareCount halts the program for a moment if the interpreter has taken a breakpoint up, so that the native
// debugger hands in its count and asks again.
func (h *host) shareCount(breakpoint *debugger.Breakpoint) {
	b := h.breakpoints
	if breakpoint.HitCondition != "" && b.native != nil && b.interpreter.Status(breakpoint).Bound {
		b.native.SetExceptionFilters(b.filters)
	}
}

func (h *host) CountHits(breakpoint *debugger.Breakpoint, hits int64) {
	if known := h.breakpoints.records[breakpoint]; known != nil {
		known.hits += int(hits)
	}
}

// passesAfter counts the hits between one and the next that is picked.
func (c hitCondition) passesAfter(hit int) int {
	switch {
	case c.picks(hit + 1):
		return 0
	case c.operator == "%":
		return c.operand - hit%c.operand - 1
	case c.operator == ">":
		return c.operand - hit
	case c.operand > hit && c.picks(c.operand):
		return c.operand - hit - 1
	}
	return math.MaxInt64 / 2 // none ever is
}
