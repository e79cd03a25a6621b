package opencl

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

var errNotSet = errors.New("it has not been set")

func (c stoppedCall) scopes() []engine.Scope {
	locals, globals := engine.Scope{Name: "Locals"}, engine.Scope{Name: "Globals"}
	group := engine.Scope{Name: "Work-group", Qualifier: "work_group", Expensive: true}
	extents := append(c.extents(), c.arrays()...)
	for _, variable := range c.build.Visible(c.site) {
		memory := bufferMemory{Memory: c.mem, extents: extents}
		if c.site.Function == c.build.Functions[0] && variable.Parameter > 0 && variable.Parameter <= len(c.Arguments) {
			memory.own = extents[variable.Parameter-1]
		}
		field := c.local(variable, memory).Field()
		if variable.IsGlobal {
			globals.Variables = append(globals.Variables, field)
			continue
		}
		locals.Variables = append(locals.Variables, field)
		if variable.Space == debugbuild.Private {
			all := newCopies(memory, variable.Type, c.Size, func(item int64) (uint64, bool) { return c.place(variable, item) })
			group.Variables = append(group.Variables, types.Field{Name: variable.Name, Access: "." + variable.Name, Value: all})
		}
	}
	scopes := []engine.Scope{locals, c.workItem(c.item).scope()}
	for _, scope := range []engine.Scope{group, globals} {
		if scope.Variables != nil {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// extents gives one for each argument, empty if it has none.
func (g stoppedGroup) extents() []extent {
	extents := make([]extent, len(g.Arguments))
	for i, isPointer := range g.build.pointerParameters() {
		if isPointer && i < len(extents) {
			extents[i] = extentOf(g.Arguments[i], g.build.builds.layer.Pointer(g.Group, i))
		}
	}
	return extents
}

// arrays gives those that the source declares in __local memory, and the work-item's own.
func (c stoppedCall) arrays() (extents []extent) {
	add := func(variable *debugbuild.Variable, base uint64) {
		if variable.IsArray && !variable.IsIndirect {
			extents = append(extents, extent{base + variable.Offset, base + variable.Offset + variable.Type.Size()})
		}
	}
	for _, variable := range c.build.Statics {
		if variable.Space == debugbuild.Local {
			add(variable, c.area)
		}
	}
	for _, function := range c.build.Functions {
		for _, variable := range function.Variables {
			add(variable, c.record(c.item))
		}
	}
	return extents
}

func (c stoppedCall) local(variable *debugbuild.Variable, memory types.Memory) native.Local {
	local := native.Local{Variable: symbols.Variable{Name: variable.Name}, Type: variable.Type, Memory: memory}
	switch variable.Space {
	case debugbuild.Private:
		isSet := false
		if local.Location.Addr, isSet = c.place(variable, c.item); !isSet {
			local.Err = errNotSet
		}
	case debugbuild.Local:
		local.Location.Addr = c.area + variable.Offset
	case debugbuild.Constant:
		data, ok := c.build.library.Constants[variable]
		local.Memory, local.Location.Addr = types.ReadOnly(memory, "it is constant"), c.build.origin+data.Addr
		if c.isReplay {
			local.Location.Held = data.Bytes
		}
		if !ok || data.Bytes == nil {
			local.Err = errors.New("PoCL does not record where it is")
		}
	}
	return local
}

// place finds a work-item's copy of one of the function's private variables.
func (c stoppedCall) place(variable *debugbuild.Variable, item int64) (addr uint64, isSet bool) {
	record := c.record(item)
	if addr = record + variable.Offset; variable.IsIndirect {
		addr = c.read(addr, 8)
	}
	if hasStarted := c.read(record, 8) == c.read(c.area+debugbuild.SerialOffset, 8); !hasStarted {
		return addr, false
	}
	if variable.Parameter > 0 {
		return addr, c.site.Function == c.build.Functions[0] || c.callerOf(c.site.Function, item) != nil
	}
	state := debugbuild.State(c.read(record+variable.StateOffset, 1))
	return addr, state == debugbuild.Set || state == debugbuild.Filled && !c.isStillFilled(addr, variable.Type.Size())
}

// isStillFilled says no for a variable too small to tell by, and for one too large to look through.
func (c stoppedCall) isStillFilled(addr, size uint64) bool {
	const largest = 64 << 10
	if size < 4 || size > largest {
		return false
	}
	data := make([]byte, size)
	pattern := bytes.Repeat(binary.LittleEndian.AppendUint32(nil, debugbuild.UnsetPattern), int(size/4+1))
	return c.mem.ReadMemory(data, addr) == nil && bytes.HasPrefix(pattern, data)
}
