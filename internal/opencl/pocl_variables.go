package opencl

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

var errUnrecorded = errors.New("PoCL does not record where it is")

func (s *poclStop) adjust(call symbols.Call, locals []native.Local) ([]native.Local, []engine.Scope) {
	memory := bufferMemory{Memory: s.mem, extents: extentsOf(s.running, s.pointer)}
	isKernel := s.isBody && call.Name == s.name
	group := engine.Scope{Name: "Work-group", Qualifier: "work_group", Expensive: true}
	parameter := 0
	for i := range locals {
		local, own := &locals[i], memory
		if isKernel && !local.IsGlobal && parameter < len(memory.extents) { // the parameters come first
			own.own = memory.extents[parameter]
			parameter++
		}
		local.Memory = own
		switch {
		case s.unsupported != nil:
			local.Err = s.unsupported
		case local.IsGlobal:
			s.placeConstant(local, "")
		case s.isBody:
			if all := s.selectWorkItem(local); all != nil && s.cameByStub { // which marks those not set
				group.Variables = append(group.Variables, types.Field{Name: local.Name, Access: "." + local.Name, Value: all})
			}
		}
	}
	if isKernel && s.unsupported == nil {
		locals = s.inSourceOrder(append(locals, s.statics(call, memory)...))
	}
	if s.unsupported != nil && len(locals) == 0 { // PoCL has dropped them, which must not look like having none
		locals = []native.Local{{Variable: symbols.Variable{Name: "(variables)"}, Type: types.Opaque{}, Err: s.unsupported}}
	}
	if group.Variables == nil {
		return locals, nil
	}
	return locals, []engine.Scope{group}
}

// selectWorkItem narrows a variable to the current work-item's. PoCL makes each one of type T a
// T[z][y][x], except that 3.1 leaves it alone in a group of one.
func (s *poclStop) selectWorkItem(local *native.Local) *copies {
	own, linear := local.Type, int64(0)
	for axis := 2; axis >= 0 && (s.size != triple{1, 1, 1} || s.alwaysArrays); axis-- {
		array, ok := own.(c.Array)
		if !ok || array.Length != s.size[axis] {
			local.Err = errUnrecorded
			return nil
		}
		own, linear = array.Element, linear*s.size[axis]+s.id[axis]
	}
	local.Type = own
	if isAggregate(own) && strings.Contains(s.source.declaration(local.Variable), "aligned") {
		local.Err = errors.New("PoCL pads an aligned variable without recording by how much")
	}
	if local.Err != nil || local.Location.Held != nil {
		return nil
	}
	all := newCopies(local.Memory, own, local.Location.Addr, storedSize(own), s.size)
	local.Location.Addr, local.Err = all.addr(linear), s.unknown
	if s.unknown == nil && own.Size() > 1 && !all.isSet(linear) { // one byte may well hold the pattern
		local.Err = errors.New("it has not been set")
	}
	return all
}

func isAggregate(t types.Type) bool {
	switch t.(type) {
	case c.Array, c.Struct:
		return true
	}
	return false
}

// storedSize is the room that each work-item's copy takes. PoCL pads it to the variable's alignment,
// which the debug information does not show, and the ABI aligns large arrays to 16 bytes.
func storedSize(t types.Type) uint64 {
	const alignment = 16
	if _, isArray := t.(c.Array); isArray && t.Size() >= alignment {
		return (t.Size() + alignment - 1) / alignment * alignment
	}
	return t.Size()
}

// placeConstant finds a __constant through its symbol, which PoCL may have dropped.
func (s *poclStop) placeConstant(local *native.Local, prefix string) {
	local.Memory = types.ReadOnly(s.mem, "it is constant")
	if local.Err == nil {
		return
	}
	if local.Location.Addr, local.Err = slices.Max(s.module.Lookup(prefix+local.Name, prefix+s.Renamed+local.Name)), nil; local.Location.Addr == 0 {
		local.Err = errUnrecorded
	}
}

// The debug information has no address spaces. These also match the macros of portable kernels.
var (
	inLocalMemory    = regexp.MustCompile(`(?i)^\s*(volatile\s+)?\w*(local|shared)`)
	inConstantMemory = regexp.MustCompile(`(?i)^\s*(const\s+|static\s+)*\w*constant`)
)

// statics gives the kernel's own __local and __constant variables. PoCL passes each __local one as
// an extra argument, in order.
func (s *poclStop) statics(call symbols.Call, memory types.Memory) (statics []native.Local) {
	next, known := agreed(s.running, argumentCount)
	for _, variable := range s.loops.Strays() {
		if variable.File != call.File || variable.Line < call.DeclaredLine || variable.Line >= call.Line {
			continue
		}
		local := native.Local{Variable: variable, Type: s.TypeOf(variable), Memory: memory, Err: errUnrecorded}
		local.Name = strings.TrimPrefix(local.Name, s.Renamed)
		switch declaration := s.source.declaration(variable); {
		case inConstantMemory.MatchString(declaration):
			s.placeConstant(&local, s.name+".")
		case inLocalMemory.MatchString(declaration) && known:
			local.Location.Addr, local.Err = s.pointer(next), nil
			next++
		default: // if it is __local, those after it are one further on
			known = false
		}
		statics = append(statics, local)
	}
	return statics
}
