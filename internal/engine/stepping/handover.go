package stepping

import (
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/types"
)

// handover passes a step to an interpreter's own debugger: see target.Successor. It lasts for one image.
type handover struct {
	target    *target.Target
	successor target.Successor // nil if there is none
	reentry   uint64           // the address of its code, once that is in the process
	// results holds, by thread, what the call that was last left has returned.
	results map[int]*types.Field
}

func newHandover(t *target.Target) *handover {
	h := &handover{target: t, results: map[int]*types.Field{}}
	if successors := target.RuntimesThatAre[target.Successor](t.Runtimes); len(successors) > 0 {
		h.successor = successors[0]
	}
	return h
}

func (h *handover) isPossible() bool { return h.successor != nil && h.successor.Reentry() != nil }

// begin takes a thread to which a call has just returned.
func (h *handover) begin(thread int) error {
	if err := h.successor.PrepareReentry(); err != nil {
		return err
	}
	if h.reentry == 0 {
		at, err := h.target.Process.AddCode(0, func(uint64) []byte { return h.successor.Reentry() })
		if err != nil {
			return err
		}
		h.reentry = at
	}
	return h.target.Process.Call(thread, h.reentry)
}

// resultOf reads what a call is returning. An interpreter makes an object of its own from that, and frees it.
func (s *step) resultOf(top target.Frame) types.Value {
	if s.handsOver {
		return inspect.Snapshot(s.target.Process, top.Result)
	}
	return top.Result(s.target.Process)
}

// TakeHandedOver gives the result of the call that a thread's step has left for an interpreter, or nil.
func (s *Stepper) TakeHandedOver(thread int) *types.Field {
	result := s.handover.results[thread]
	clear(s.handover.results)
	return result
}
