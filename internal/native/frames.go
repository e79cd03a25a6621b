package native

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Local is a variable on its way to becoming a row.
type Local struct {
	symbols.Variable
	Type     types.Type
	Location symbols.Location
	Err      error // why it has no value
	// Column orders the variables of one line, where the debug information does not.
	Column int
}

// Frames implements engine.Code.
func (c *Code) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	return c.AdjustedFrames(machine, mem, func(*Local) {})
}

// AdjustedFrames lets another runtime correct each local before it is shown.
func (c *Code) AdjustedFrames(machine *symbols.Frame, mem types.Memory, adjust func(*Local)) (frames []engine.Frame) {
	function := c.FunctionAt(machine.Position())
	if function == nil {
		return nil
	}
	for _, call := range function.Calls(machine.Position()) {
		frame := engine.Frame{Name: call.Name}
		if c.runtime.isUserSource(call.File) {
			reader := frameReader{c, c.outline(function), machine, types.ReadOnly(mem, "only the variables of Numba code can be set")}
			frame.File, frame.Line, frame.Language = call.File, call.Line, clc.Evaluate
			frame.Scopes = func() []engine.Scope { return reader.scopes(call, adjust) }
		}
		frames = append(frames, frame)
	}
	return frames
}

type frameReader struct {
	code    *Code
	outline *outline
	machine *symbols.Frame
	mem     types.Memory
}

var errInPrologue = errors.New("the function is still setting up its frame")

func (r frameReader) scopes(call symbols.Call, adjust func(*Local)) []engine.Scope {
	var found []Local
	for _, variable := range r.visible(call) {
		local := r.read(variable)
		if r.outline.inPrologue(r.machine.Position()) {
			local.Err = errInPrologue
		}
		adjust(&local)
		found = append(found, local)
	}
	slices.SortStableFunc(found, func(a, b Local) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	locals := engine.Scope{Name: "Locals"}
	for _, local := range found {
		locals.Variables = append(locals.Variables, r.field(local))
	}
	globals := engine.Scope{Name: "Globals"}
	for _, variable := range r.outline.function.Globals() {
		if r.code.runtime.isUserSource(variable.File) {
			globals.Variables = append(globals.Variables, r.field(r.read(variable)))
		}
	}
	if len(globals.Variables) == 0 {
		return []engine.Scope{locals}
	}
	return []engine.Scope{locals, globals}
}

// visible gives the variables, without those that an inner block hides, or whose
// declarations have yet to run: these hold whatever was on the stack.
func (r frameReader) visible(call symbols.Call) (visible []symbols.Variable) {
	resumed := r.outline.resumesLine(r.machine.Position())
	for _, variable := range call.Variables {
		// A kernel's parameters are not marked as such, and may share a line with its body.
		isParameter := variable.IsParameter || variable.Line <= call.DeclaredLine
		if isParameter || variable.Line < call.Line || variable.Line == call.Line && resumed {
			visible = slices.DeleteFunc(visible, func(outer symbols.Variable) bool { return outer.Name == variable.Name })
			visible = append(visible, variable)
		}
	}
	return visible
}

func (r frameReader) read(variable symbols.Variable) Local {
	if r.code.types == nil {
		r.code.types = newTypeReader(r.code.module.Debug().Data)
	}
	local := Local{Variable: variable, Type: r.code.types.typeAt(variable.Type)}
	local.Location, local.Err = variable.Locate(r.mem, r.machine)
	return local
}

func (r frameReader) field(local Local) types.Field {
	field := types.Field{Name: local.Name, Access: local.Name}
	switch held := local.Location.Held; {
	case local.Err != nil:
		field.Value = types.Unavailablef(local.Type, "%v", local.Err)
	case held == nil:
		field.Value = local.Type.At(r.mem, local.Location.Addr)
	case uint64(len(held)) < local.Type.Size():
		field.Value = types.Unavailablef(local.Type, "only a part of it is known")
	default:
		field.Value = local.Type.At(types.Overlay{Top: types.Bytes{Base: heldAddress, Data: held}, Rest: r.mem}, heldAddress)
	}
	return field
}

// heldAddress is given to a value that has none. It is outside every process's address space.
const heldAddress = 0xdead << 48
