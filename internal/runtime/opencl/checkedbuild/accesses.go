package checkedbuild

import (
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// A value and then its shadow pass to and from the layer through the exchange, which has room for the widest of each.
const (
	exchange = "@dap.exchange"
	widest   = 128
)

// manner is how an access is made, as in accesses.c.
type manner struct {
	access              layer.Access
	acquires, isUpdated bool
	// laneSize is set if only some of a vector's lanes count.
	laneSize int
	lanes    laneSet
}

func (m manner) word() int64 {
	word := int64(m.access) | int64(m.laneSize)<<16 | int64(m.lanes)<<32
	if m.acquires {
		word |= 1 << 8
	}
	if m.isUpdated {
		word |= 1 << 24
	}
	return word
}

// withLanes is for an access to a vector.
func (m manner) withLanes(t *llvm.Type, lanes laneSet) manner {
	if lanes != allLanes(t) {
		m.laneSize, m.lanes = t.Lane().Size(), lanes
	}
	return m
}

// access gives the address to use in a pointer's place.
func (e *editor) access(pointer llvm.Operand, size int, how manner) string {
	e.checkIndexes(pointer)
	return e.valuef("call ptr %s(i64 %s, ptr %s, i64 %s, i64 %d, i64 %d, ptr %s)",
		e.support.layer("access"), e.where(), pointer.Value, e.shadowOf(pointer), size, how.word(), exchange)
}

func (e *editor) exchangedShadow() string {
	return e.valuef("getelementptr i8, ptr %s, i64 %d", exchange, widest)
}

// read gives the address to use, and the shadow of what is there.
func (e *editor) read(pointer llvm.Operand, size int, how manner) (address, shadow string) {
	address = e.access(pointer, size, how)
	return address, e.valuef("load %s, ptr %s, align 1", integerOf(size), e.exchangedShadow())
}

func (e *editor) write(pointer, value llvm.Operand, size int, how manner) (address string) {
	e.emitf("store %s, ptr %s, align 1", value, exchange)
	e.emitf("store %s %s, ptr %s, align 1", shadowType(value.Type), e.shadowOf(value), e.exchangedShadow())
	return e.access(pointer, size, how)
}

func (e *editor) load() {
	o := e.operation
	pointer, size := o.Operands[0], o.Type.Size()
	if cell := e.cells.byStorage[storageKey{e.function, pointer.Value}]; cell != nil {
		e.shadows[o.Result] = e.checkUpdate(e.loadCell(cell, size), cell.origin)
		return
	}
	if size > widest {
		return
	}
	how := manner{isUpdated: e.updates[o]}
	switch {
	case o.Has("atomic"):
		how.access, how.acquires = layer.LoadsAtomically, true
	case o.Has("volatile") || e.mayPoll:
		how.access = layer.Polls
	}
	var address string
	address, e.shadows[o.Result] = e.read(pointer, size, how.withLanes(o.Type, e.lanesRead(o)))
	e.edit.Text = o.With(map[int]string{0: address})
}

// checkUpdate does for a cell what the layer does for an object. The value then counts as set, so that it is reported nowhere else.
func (e *editor) checkUpdate(shadow string, origin int) string {
	o := e.operation
	if !e.updates[o] || origin == 0 || isKnown(shadow) {
		return shadow
	}
	t := shadowType(o.Type)
	isUntouched := e.valuef("icmp eq %s %s, %s", t, shadow, repeated(byte(origin), o.Type.Size()))
	code := e.valuef("select i1 %s, i8 %d, i8 0", isUntouched, origin)
	e.valuef("call i8 %s(i64 %s, i8 %s, i64 %d)", e.support.use(1), e.where(), code, layer.Accumulates)
	return e.valuef("select i1 %s, %s 0, %[2]s %s", isUntouched, t, shadow)
}

func (e *editor) store() {
	o := e.operation
	value, pointer := o.Operands[0], o.Operands[1]
	size := value.Type.Size()
	switch cell := e.cells.byStorage[storageKey{e.function, pointer.Value}]; {
	case cell != nil:
		e.storeCell(cell, size, e.shadowOf(value))
	case o.Has("atomic"):
		e.edit.Text = o.With(map[int]string{1: e.access(pointer, size, manner{access: layer.StoresAtomically})})
	case size > widest:
		e.copy(pointer, nil, llvm.IntegerConstant(size))
	default:
		how := manner{access: layer.Writes}.withLanes(value.Type, e.lanesWritten(o))
		e.edit.Text = o.With(map[int]string{1: e.write(pointer, value, size, how)})
	}
}

func (e *editor) atomicInstruction() {
	o := e.operation
	how := manner{access: layer.UpdatesAtomically, acquires: e.users[o.Result] != nil}
	e.edit.Text = o.With(map[int]string{0: e.access(o.Operands[0], o.Operands[1].Type.Size(), how)})
}

// copy gives how many bytes may be written. With no source, they are set.
func (e *editor) copy(to llvm.Operand, from *llvm.Operand, size llvm.Operand) string {
	source, provenance := "null", set
	if from != nil {
		source, provenance = from.Value, e.shadowOf(*from)
	}
	return e.valuef("call i64 %s(i64 %s, ptr %s, i64 %s, ptr %s, i64 %s, i64 %s)",
		e.support.layer("copy"), e.where(), to.Value, e.shadowOf(to), source, provenance, e.widen(size, "zext"))
}

// checkIndexes looks at those of rows and members, which can be wrong though the address is inside the object.
func (e *editor) checkIndexes(pointer llvm.Operand) {
	for step := e.definitions[pointer.Value]; step != nil && step.Opcode == "getelementptr"; step = e.definitions[step.Operands[0].Value] {
		if len(step.Operands) < 2 || step.Operands[1].Value != "0" { // arithmetic on a pointer may come back from the end
			return
		}
		t := step.Subject
		for _, index := range step.Operands[2:] {
			known, isConstant := index.Int()
			if t.Kind == llvm.Struct {
				t = t.Members[known]
				continue
			}
			// An array of one often stands for a longer one.
			if t.Kind == llvm.Array && t.Count > 1 && (!isConstant || known < 0 || known >= t.Count) {
				e.emitf("call void %s(i64 %s, i64 %d)", e.support.index(), e.widen(index, "sext"), t.Count)
			}
			t = t.Element
		}
	}
}
