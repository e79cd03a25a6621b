package numba

import (
	"errors"
	"slices"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/types"
)

// scopes gives the variables of the first of some calls, which the others have led to.
func (a *activation) scopes(calls []position) []engine.Scope {
	own := calls[0].scope
	locals, frozen := a.locals(own), a.frozen(own)
	if parent := a.parent(); parent != nil {
		if outer := parent.scope(own.Number); outer != nil {
			locals, frozen = inherit(parent.locals(outer), locals, own), append(frozen, parent.frozen(outer)...)
		}
	}
	for _, name := range own.Free {
		for _, caller := range calls[1:] {
			if _, found := types.Lookup(slices.Concat(locals, frozen), name); !found && slices.Contains(own.Enclosing, caller.Number) {
				other := func(field types.Field) bool { return field.Name != name }
				locals = append(locals, slices.DeleteFunc(a.locals(caller.scope), other)...)
				frozen = append(frozen, slices.DeleteFunc(a.frozen(caller.scope), other)...)
			}
		}
	}
	scopes := []engine.Scope{{Name: "Locals", Variables: locals}}
	if len(frozen) > 0 {
		scopes = append(scopes, engine.Scope{Name: "Globals (frozen at compile time)", Variables: frozen})
	}
	return scopes
}

// parent gives the call that started a worker's loop, in whichever copy, or nil.
func (a *activation) parent() *activation {
	if a.Parent == nil || a.addr == 0 {
		return nil
	}
	addr := uint64(a.header[parentWord])
	if marked := activationAt(a.Parent, liveCookie, a.mem, addr); marked != nil || a.Parent.Fast == nil {
		return marked
	}
	return activationAt(a.Parent, a.Parent.Fast.Cookie, a.mem, addr)
}

// withField replaces a field of the same name, as a comprehension's variable hides the function's.
func withField(fields []types.Field, name string, value types.Value) []types.Field {
	field := types.Field{Name: name, Access: name, Value: value}
	if i := slices.IndexFunc(fields, func(other types.Field) bool { return other.Name == name }); i >= 0 {
		fields[i] = field
		return fields
	}
	return append(fields, field)
}

// inherit gives a worker's view of a parallel loop: the function's locals, but its own where the
// body assigns them.
func inherit(shared, private []types.Field, body *scope) []types.Field {
	for _, v := range body.Variables {
		if value, ok := types.Lookup(private, v.Name); ok {
			shared = withField(shared, v.Name, value)
		} else if value, ok := types.Lookup(shared, v.Name); ok {
			shared = withField(shared, v.Name, types.Unavailable{Type: value.TypeName(), Reason: "each worker has its own, and this one has yet to set it"})
		}
	}
	return shared
}

func (a *activation) locals(s *scope) (fields []types.Field) {
	for _, v := range s.Variables {
		if value := a.read(v); value != nil {
			fields = withField(fields, v.Name, value)
		}
	}
	return fields
}

func (a *activation) frozen(s *scope) (fields []types.Field) {
	if a.Parent != nil && a.Parent.scope(s.Number) != nil {
		return nil
	}
	mem := types.ReadOnly(a.mem, "Numba built its value into the code when it compiled the function")
	for _, global := range s.Frozen {
		typ := a.Types.Type(global.Type)
		if a.isStale(global.Offset) {
			fields = withField(fields, global.Name, types.Unavailablef(typ, "%s", notKeptReason))
		} else {
			fields = withField(fields, global.Name, typ.At(mem, a.addr+global.Offset))
		}
	}
	return fields
}

const (
	notKeptReason = `the optimised code does not keep it; "debugBuild": "always" does`
	letGoReason   = `the optimised code let it go after its last use; "debugBuild": "always" keeps it`
)

func (a *activation) isStale(offset uint64) bool {
	return a.addr == 0 || slices.Contains(a.stale, offset)
}

// read gives nil for a variable that is unbound.
func (a *activation) read(v variable) types.Value {
	isStale := a.isStale(v.State)
	for _, state := range v.States {
		isStale = isStale || a.isStale(state.Offset)
	}
	if isStale {
		return types.Unavailable{Reason: notKeptReason}
	}
	word, err := types.ReadUint(a.mem, a.addr+v.State, 8)
	switch number := int64(word); {
	case err != nil:
		return types.Unavailable{Reason: err.Error()}
	case number == unbound:
		return nil
	case number == changing:
		return types.Unavailable{Reason: "it is being assigned"}
	case number == letGo:
		return types.Unavailable{Reason: letGoReason}
	case number == notKept:
		return types.Unavailable{Reason: notKeptReason}
	case number < 0 || number > int64(len(v.States)):
		return types.Unavailable{Reason: "the function's stack frame has been overwritten"}
	}
	state := v.States[word-1]
	typ, slot := a.Types.Type(state.Type), a.addr+state.Offset
	return typ.At(types.Guarded{Memory: a.mem, Write: func(data []byte, addr uint64) error {
		switch inSlot := addr-slot < typ.Size(); {
		case inSlot && state.Refusal != "":
			return errors.New(state.Refusal)
		case inSlot && !v.Settable:
			return errors.New("a variable of type " + typ.Name() + " cannot be set")
		case inSlot && a.isOptimised:
			return errors.New(`this call is running optimised code; step to its next line first, or use "debugBuild": "always"`)
		case inSlot:
			if err := (types.Place{Memory: a.mem, Addr: a.addr + 8*writtenWord}).WriteUint(1, 8); err != nil {
				return err
			}
		}
		return types.Place{Memory: a.mem, Addr: addr}.Write(data)
	}}, slot)
}
