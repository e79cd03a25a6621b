package adapter

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// shownMemory is what the client has read or written at one stop. A client matches a memory event to its
// views by the reference, so an event about the same bytes under another would be lost on it.
type shownMemory struct {
	stop  *debugger.Stop
	spans map[string]span // by reference
}

// span is some offsets from a reference.
type span struct{ start, end int }

func (m *shownMemory) note(stop *debugger.Stop, reference string, offset, count int) {
	if m.stop != stop {
		*m = shownMemory{stop, map[string]span{}}
	}
	known, isKnown := m.spans[reference]
	if !isKnown {
		known = span{offset, offset}
	}
	m.spans[reference] = span{min(known.start, offset), max(known.end, offset+count)}
}

// mayWrite reports whether a request can change the program's values.
func mayWrite(command string, raw json.RawMessage) bool {
	if command != "evaluate" {
		return slices.Contains([]string{"setVariable", "setExpression", "writeMemory"}, command)
	}
	var arguments struct{ Context debugger.Purpose }
	_ = decode(raw, &arguments) // the handler has done so
	return arguments.Context == debugger.ForConsole
}

// announceWrite has the client read again all that it shows, since any row or byte may be a view of what has changed.
func announceWrite(r *request) {
	if r.client.traits.SupportsInvalidatedEvent {
		r.out.raise("invalidated", dap.InvalidatedEventBody{Areas: []dap.InvalidatedAreas{"variables"}})
	}
	if !r.client.traits.SupportsMemoryEvent || r.memory.stop != r.stop {
		return
	}
	for _, reference := range slices.Sorted(maps.Keys(r.memory.spans)) {
		shown := r.memory.spans[reference]
		r.out.raise("memory", dap.MemoryEventBody{MemoryReference: reference, Offset: shown.start, Count: shown.end - shown.start})
	}
}
