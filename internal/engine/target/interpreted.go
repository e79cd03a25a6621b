package target

import (
	"math"
	"strings"
)

// InterpretedCalls gives a thread's calls that have no machine frames of their own, innermost first.
func (t *Target) InterpretedCalls(thread int) (calls []InterpretedCall) {
	for _, interpreter := range RuntimesThatAre[Interpreter](t.Runtimes) {
		calls = append(calls, interpreter.Calls(thread, t.Memory())...)
	}
	if len(calls) == 0 || calls[0].Loop == "" {
		return calls
	}
	addrs := t.stackAddrsOf(thread, calls[0].Loop)
	for i, call := range calls {
		calls[i].StackAddr = math.MaxUint64
		if call.Level < len(addrs) {
			calls[i].StackAddr = addrs[call.Level]
		}
	}
	return calls
}

// stackAddrsOf gives an address in each machine frame of a function, or of a part that was split off it.
func (t *Target) stackAddrsOf(thread int, function string) (addrs []uint64) {
	for frame := range t.Frames(thread) {
		if name, _, _ := strings.Cut(symbolName(frame.Machine), "."); name == function {
			addrs = append(addrs, frame.Machine.CFA-1)
		}
	}
	return addrs
}

// withInterpreted puts the interpreted calls in the place of the machinery that runs them. Whatever
// is further in than the first call with a source stays.
func withInterpreted(native []Frame, calls []InterpretedCall) []Frame {
	if len(calls) == 0 {
		return native
	}
	var merged []Frame
	pastSource := false
	add := func(frame Frame) {
		merged = append(merged, frame)
		pastSource = pastSource || frame.File != ""
	}
	for _, frame := range native {
		cfa := frame.Machine.CFA
		for len(calls) > 0 && (cfa == 0 || cfa > calls[0].StackAddr) {
			add(calls[0].Frame)
			calls = calls[1:]
		}
		if frame.File != "" || frame.Library || !pastSource {
			add(frame)
		}
	}
	for _, call := range calls {
		add(call.Frame)
	}
	return merged
}
