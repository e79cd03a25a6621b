package numba

import (
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// activation is the record of one call.
type activation struct {
	*record
	mem    types.Memory
	addr   uint64
	header []int64
}

// activationAt gives nil unless a live record lies at the address.
func activationAt(described *record, mem types.Memory, addr uint64) *activation {
	header, err := types.ReadWords(mem, addr, headerWords)
	if described == nil || err != nil || header[cookieWord] != liveCookie {
		return nil
	}
	return &activation{described, mem, addr, header}
}

// findBetween looks upwards from where the debug information puts the record. That may count from a stack
// pointer which has since moved down, to push a call's arguments. Past the frame's end lie callers' records.
func (r *record) findBetween(mem types.Memory, start, end uint64) *activation {
	const mostPushed = 64 << 10
	for addr := start; addr+r.Scratch+8*scratchWords <= end && addr-start <= mostPushed; addr += 8 {
		if found := activationAt(r, mem, addr); found != nil {
			return found
		}
	}
	return nil
}

// position is a Python call in progress, on some line.
type position struct {
	*scope
	line int
}

// calls follows the inlined calls outwards.
func (a *activation) calls() (calls []position) {
	for at := a.site(a.header[siteWord]); at != nil && len(calls) < len(a.Scopes); {
		current := a.scope(at.Scope)
		if current == nil {
			break
		}
		calls = append(calls, position{current, at.Line})
		caller, _ := types.ReadUint(a.mem, a.addr+current.Caller, 8) // no site has the number 0
		at = a.site(int64(caller))
	}
	return calls
}

func (c *code) Frames(machine *symbols.Frame, mem types.Memory) (frames []engine.Frame) {
	f := c.functionAt(machine.Position())
	if f == nil || machine.CFA == 0 {
		return nil
	}
	location, err := f.location.Locate(mem, machine)
	if err != nil || location.Held != nil {
		return nil
	}
	a := f.record.findBetween(mem, location.Addr, machine.CFA)
	if a == nil {
		return nil
	}
	calls := a.calls()
	for i, call := range calls {
		frames = append(frames, engine.Frame{
			Name: plainName(call.Name), File: call.File, Line: call.line, LineEvents: true,
			Language: python.Evaluate, Scopes: func() []engine.Scope { return a.scopes(calls[i:]) },
		})
	}
	if i := slices.IndexFunc(f.markers, func(m marker) bool { return m.addr == machine.PC() }); i >= 0 && frames != nil && !machine.InCall {
		switch at := f.markers[i].site; at.Kind {
		case returning:
			frames[0].Result = func(lasting types.Memory) types.Value { return a.result(at.place, lasting) }
		case uncaught, passing, caught:
			frames[0].Exception = func() engine.Exception { return a.exception(at.Kind) }
		case nanStored:
			frames[0].Exception = func() engine.Exception { return a.nan(at) }
		case firstLine, laterLine, returned, nanSwitch:
		}
	}
	return frames
}

// plainName keeps a method's class, but not the functions around an inner one.
func plainName(qualified string) string {
	const separator = "<locals>."
	if i := strings.LastIndex(qualified, separator); i >= 0 {
		return qualified[i+len(separator):]
	}
	return qualified
}

// result copies a value out of the record, whose stack frame is about to go. What the value points
// to stays alive, since the caller receives it.
func (a *activation) result(at place, lasting types.Memory) types.Value {
	typ := a.Types.Type(at.Type)
	const largest = 1 << 20
	copied := types.Bytes{Base: a.addr + at.Offset, Data: make([]byte, min(typ.Size(), largest))}
	if err := a.mem.ReadMemory(copied.Data, copied.Base); err != nil {
		return types.Unavailablef(typ, "%v", err)
	}
	return typ.At(types.ReadOnly(types.Overlay{Top: copied, Rest: lasting}, "a result cannot be set"), copied.Base)
}
