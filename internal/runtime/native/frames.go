package native

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Local is a variable on its way to becoming a row.
type Local struct {
	symbols.Variable
	IsGlobal bool
	Type     types.Type
	Memory   types.Memory
	Location symbols.Location
	Err      error // why it has no value
}

// Adjuster lets another runtime correct a call's variables before they are shown, and add scopes.
type Adjuster func(symbols.Call, []Local) ([]Local, []engine.Scope)

// Frames implements engine.Code.
func (c *Code) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	return c.AdjustedFrames(machine, mem, func(_ symbols.Call, locals []Local) ([]Local, []engine.Scope) {
		for i, local := range locals {
			if c.FunctionAt(machine.Position()).IsOptimised() {
				locals[i].Memory = types.ReadOnly(local.Memory, "the code is optimised, so it may not read the variable again")
			}
		}
		return locals, nil
	})
}

// AdjustedFrames is Frames for another runtime.
func (c *Code) AdjustedFrames(machine *symbols.Frame, mem types.Memory, adjust Adjuster) (frames []engine.Frame) {
	function := c.FunctionAt(machine.Position())
	if function == nil {
		return nil
	}
	for _, call := range function.Calls(machine.Position()) {
		frame := engine.Frame{Name: call.Name}
		if c.runtime.isUserSource(call.File) {
			reader := frameReader{c, c.outline(function), machine, mem}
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

func (r frameReader) scopes(call symbols.Call, adjust Adjuster) []engine.Scope {
	var found []Local
	for _, variable := range r.visible(call) {
		local := r.read(variable)
		if r.outline.inPrologue(r.machine.Position()) {
			local.Err = errInPrologue
		}
		found = append(found, local)
	}
	slices.SortStableFunc(found, func(a, b Local) int { return cmp.Compare(a.Line, b.Line) })
	for _, variable := range r.outline.function.Globals() {
		if r.code.runtime.isUserSource(variable.File) {
			found = append(found, r.read(variable))
			found[len(found)-1].IsGlobal = true
		}
	}
	found, more := adjust(call, found)
	scopes, globals := append([]engine.Scope{{Name: "Locals"}}, more...), engine.Scope{Name: "Globals"}
	for _, local := range found {
		if local.IsGlobal {
			globals.Variables = append(globals.Variables, local.Field())
		} else {
			scopes[0].Variables = append(scopes[0].Variables, local.Field())
		}
	}
	if globals.Variables == nil {
		return scopes
	}
	return append(scopes, globals)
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

func (c *Code) typeOf(variable symbols.Variable) types.Type {
	if c.typeAt == nil {
		c.typeAt = Types(func(offset dwarf.Offset) Entry { return loadEntry(c.module.Debug().Data, offset) }, "")
	}
	return c.typeAt(variable.Type)
}

func (r frameReader) read(variable symbols.Variable) Local {
	local := Local{Variable: variable, Type: r.code.typeOf(variable), Memory: r.mem}
	local.Location, local.Err = variable.Locate(r.mem, r.machine)
	return local
}

// Field makes the row.
func (local Local) Field() types.Field {
	if name := local.Type.Name(); strings.HasPrefix(name, "const ") && !strings.Contains(name, "*") {
		local.Memory = types.ReadOnly(local.Memory, "it is const, so its value may be built into the code")
	}
	field := types.Field{Name: local.Name, Access: local.Name}
	if strings.HasPrefix(local.Name, "(") { // a remark, which no expression names
		field.Access = ""
	}
	switch held := local.Location.Held; {
	case local.Err != nil:
		field.Value = types.Unavailablef(local.Type, "%v", local.Err)
	case held == nil:
		field.Value = local.Type.At(local.Memory, local.Location.Addr)
	case uint64(len(held)) < local.Type.Size():
		field.Value = types.Unavailablef(local.Type, "only a part of it is known")
	default:
		field.Value = local.Type.At(types.Overlay{Top: types.Bytes{Base: heldAddress, Data: held}, Rest: local.Memory}, heldAddress)
	}
	return field
}

// heldAddress is given to a value that has none. It is outside every process's address space.
const heldAddress = 0xdead << 48
