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
	mem types.Memory
	// addr is 0 for a call that keeps no record.
	addr   uint64
	header []int64
	// isOptimised means that the fast code has written it. In a bare loop, some offsets are stale.
	isOptimised bool
	stale       []uint64
}

// activationAt gives nil unless a live record lies at the address.
func activationAt(described *record, cookie int64, mem types.Memory, addr uint64) *activation {
	header, err := types.ReadWords(mem, addr, headerWords)
	if err != nil || header[cookieWord] != cookie {
		return nil
	}
	return &activation{record: described, mem: mem, addr: addr, header: header}
}

// locate looks upwards from where the debug information puts the record. That may count from a stack
// pointer which has since moved down, to push a call's arguments. Past the frame's end lie callers' records.
func (r *record) locate(variable symbols.Variable, cookie int64, machine *symbols.Frame, mem types.Memory) *activation {
	const mostPushed = 64 << 10
	location, err := variable.Locate(mem, machine)
	if err != nil || location.Held != nil {
		return nil
	}
	for addr := location.Addr; addr+r.Scratch+8*scratchWords <= machine.CFA && addr-location.Addr <= mostPushed; addr += 8 {
		if found := activationAt(r, cookie, mem, addr); found != nil {
			return found
		}
	}
	return nil
}

// origin is the address of the fast copy's record of the same call, or 0.
func (a *activation) origin() uint64 {
	if a.Fast == nil {
		return 0
	}
	addr, _ := types.ReadUint(a.mem, a.addr+a.Fast.Origin, 8) // the header has been read
	return addr
}

// position is a Python call in progress, on some line.
type position struct {
	*scope
	line int
}

// calls follows the inlined calls outwards from a site.
func (a *activation) calls(at *site) (calls []position) {
	for at != nil && len(calls) < len(a.Scopes) {
		current := a.scope(at.Scope)
		if current == nil {
			break
		}
		calls = append(calls, position{current, at.Line})
		caller := at.Caller
		if at.Kind != inFastCode {
			word, _ := types.ReadUint(a.mem, a.addr+current.Caller, 8) // no site has the number 0
			caller = int64(word)
		}
		at = a.site(caller)
	}
	return calls
}

func (a *activation) frames(at *site, identity uint64) (frames []engine.Frame) {
	calls := a.calls(at)
	for i, call := range calls {
		frames = append(frames, engine.Frame{
			Name: plainName(call.Name), File: call.File, Line: call.line, LineEvents: true, Call: identity,
			Language: python.Evaluate, Scopes: func() []engine.Scope { return a.scopes(calls[i:]) },
			Origin: compiledOrigin{a, calls[i:]},
		})
	}
	return frames
}

func (c *code) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	if machine.CFA == 0 {
		return nil
	}
	f := c.functionAt(machine.Position())
	if f != nil && f.record.Fast != nil { // nothing is inlined in the marked copy of such a function
		return c.markedFrames(f, machine, mem)
	}
	frames := c.fastFrames(machine, mem)
	if f != nil {
		frames = append(frames, c.markedFrames(f, machine, mem)...)
	}
	return frames
}

func (c *code) markedFrames(f *function, machine *symbols.Frame, mem types.Memory) []engine.Frame {
	a := f.record.locate(f.location, liveCookie, machine, mem)
	if a == nil {
		return nil
	}
	frames := a.frames(a.site(a.header[siteWord]), a.origin())
	if i := slices.IndexFunc(f.markers, func(m marker) bool { return m.addr == machine.PC() }); i >= 0 && frames != nil && !machine.InCall {
		switch at := f.markers[i].site; at.Kind {
		case returning:
			frames[0].Result = func(lasting types.Memory) types.Value { return a.result(at.place, lasting) }
		case uncaught, passing, caught:
			frames[0].Exception = func() engine.Exception { return a.exception(at.Kind) }
		case nanStored:
			frames[0].Exception = func() engine.Exception { return a.nan(at) }
		case finding:
			frames[0].Line = at.Line // a line's event may have been for another part of the statement
			frames[0].Exception = func() engine.Exception { return c.runtime.findingAt(a, at) }
		case firstLine, laterLine, halting, returned, nanSwitch, checkSwitch, inFastCode, inBareLoop:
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
