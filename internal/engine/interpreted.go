package engine

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// withInterpreted makes a stack read like a traceback: it puts the interpreted calls in the place of
// the machinery that runs them. Whatever is further in than the first call with a source stays.
func (e *Engine) withInterpreted(thread int, native []Frame) []Frame {
	var calls []InterpretedCall
	for _, interpreter := range runtimesThatAre[Interpreter](e) {
		calls = append(calls, interpreter.Calls(thread, e.memory)...)
	}
	var merged []Frame
	isPast := func(machine *symbols.Frame) bool { return machine.CFA == 0 || machine.CFA > calls[0].StackAddr }
	hides := len(calls) > 0
	for _, frame := range native {
		for ; len(calls) > 0 && isPast(frame.Machine); calls = calls[1:] {
			merged = append(merged, calls[0].Frame)
		}
		if frame.File != "" || !hides || !slices.ContainsFunc(merged, func(inner Frame) bool { return inner.File != "" }) {
			merged = append(merged, frame)
		}
	}
	for _, call := range calls {
		merged = append(merged, call.Frame)
	}
	return merged
}
