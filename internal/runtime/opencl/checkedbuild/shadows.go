package checkedbuild

import (
	"bytes"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// set is the shadow of a value whose bytes all are.
const set = "0"

// isKnown holds for a shadow that is a constant. Such a value is set.
func isKnown(shadow string) bool { return shadow[0] != '%' }

func integerOf(size int) string { return fmt.Sprint("i", 8*size) }

func shadowType(t *llvm.Type) string { return integerOf(t.Size()) }

// lanesType is that of a vector's shadow, a lane at a time.
func lanesType(t *llvm.Type) string { return fmt.Sprintf("<%d x %s>", t.Lanes(), shadowType(t.Lane())) }

// repeated gives the integer that has one value in each of its bytes.
func repeated(value byte, size int) string {
	return new(big.Int).SetBytes(bytes.Repeat([]byte{value}, size)).String()
}

func (e *editor) shadowOf(operand llvm.Operand) string {
	if shadow, ok := e.shadows[operand.Value]; ok {
		return shadow
	}
	if operand.Type.Kind != llvm.Pointer {
		return set
	}
	if operand.IsLocal() {
		return e.objects.byStorage[storageKey{e.function, operand.Value}].provenance()
	}
	return e.objects.byStorage[storageKey{storage: llvm.GlobalName.FindString(operand.Value)}].provenance()
}

func (e *editor) lanesOf(operand llvm.Operand) string {
	return e.valuef("bitcast %s %s to %s", shadowType(operand.Type), e.shadowOf(operand), lanesType(operand.Type))
}

func (e *editor) fromLanes(lanes string, t *llvm.Type) string {
	return e.valuef("bitcast %s %s to %s", lanesType(t), lanes, shadowType(t))
}

// resize keeps a shadow's first bytes. Any that it adds are set.
func (e *editor) resize(shadow string, from, to int) string {
	switch {
	case from == to:
		return shadow
	case isKnown(shadow):
		return set
	case from > to:
		return e.valuef("trunc %s %s to %s", integerOf(from), shadow, integerOf(to))
	}
	return e.valuef("zext %s %s to %s", integerOf(from), shadow, integerOf(to))
}

// propagate gives the shadow of an instruction that touches no memory. What only moves bytes is no use of them.
func (e *editor) propagate() string {
	o := e.operation
	if !slices.ContainsFunc(o.Operands, func(operand llvm.Operand) bool { return e.shadowOf(operand) != set }) {
		return set
	}
	first := o.Operands[0]
	switch o.Opcode {
	case "phi":
		return e.merge()
	case "getelementptr":
		return e.taint(e.shadowOf(first), o.Operands[1:]...)
	case "select":
		return e.choose()
	case "extractelement", "insertelement", "shufflevector":
		return e.moveLanes()
	case "extractvalue":
		return e.member()
	case "insertvalue":
		return set
	case "and":
		return e.mask()
	case "bitcast", "addrspacecast", "freeze", "trunc", "zext", "sext":
		if o.Type.Kind != llvm.Vector || o.Type.Size() == first.Type.Size() {
			return e.resize(e.shadowOf(first), first.Type.Size(), o.Type.Size())
		}
	}
	return e.compute(o.Operands)
}

func (e *editor) merge() string {
	var ways []string
	for _, operand := range e.operation.Operands {
		ways = append(ways, fmt.Sprintf("[ %s, %s ]", e.shadowOf(operand), operand.Label))
	}
	return e.valuef("phi %s %s", shadowType(e.operation.Type), strings.Join(ways, ", "))
}

func (e *editor) choose() string {
	o := e.operation
	condition, yes, no := o.Operands[0], o.Operands[1], o.Operands[2]
	if condition.Type.Kind == llvm.Vector {
		return e.fromLanes(e.valuef("select %s, %s %s, %[2]s %[4]s", condition, lanesType(o.Type), e.lanesOf(yes), e.lanesOf(no)), o.Type)
	}
	return e.taint(e.valuef("select %s, %s %s, %[2]s %[4]s", condition, shadowType(o.Type), e.shadowOf(yes), e.shadowOf(no)), condition)
}

func (e *editor) member() string {
	whole := e.operation.Operands[0]
	offset, part := 0, whole.Type
	for _, operand := range e.operation.Operands[1:] {
		if index, _ := operand.Int(); part.Kind == llvm.Struct {
			offset, part = offset+part.OffsetOf(index), part.Members[index]
		} else {
			offset, part = offset+index*part.Element.Stride(), part.Element
		}
	}
	return e.resize(e.valuef("lshr %s %s, %d", shadowType(whole.Type), e.shadowOf(whole), 8*offset), whole.Type.Size(), part.Size())
}

// moveLanes does to the shadows what the instruction does to the values.
func (e *editor) moveLanes() string {
	o := e.operation
	from := lanesType(o.Operands[0].Type) + " " + e.lanesOf(o.Operands[0])
	switch o.Opcode {
	case "extractelement": // an index that is out of range makes poison
		return e.valuef("freeze %s %s", shadowType(o.Type), e.valuef("extractelement %s, %s", from, o.Operands[1]))
	case "insertelement":
		inserted := e.valuef("insertelement %s, %s %s, %s", from, shadowType(o.Type.Lane()), e.shadowOf(o.Operands[1]), o.Operands[2])
		return e.valuef("freeze %s %s", shadowType(o.Type), e.fromLanes(inserted, o.Type))
	}
	var picks, isTaken []string
	for _, lane := range o.Mask() {
		picks, isTaken = append(picks, fmt.Sprint("i32 ", max(lane, 0))), append(isTaken, fmt.Sprint("i1 ", lane >= 0))
	}
	count := len(picks)
	shuffled := e.valuef("shufflevector %s, %s %s, <%d x i32> <%s>", from, lanesType(o.Operands[1].Type), e.lanesOf(o.Operands[1]), count, strings.Join(picks, ", "))
	return e.fromLanes(e.valuef("select <%d x i1> <%s>, %s %s, %[3]s zeroinitializer", count, strings.Join(isTaken, ", "), lanesType(o.Type), shuffled), o.Type)
}

// mask lets a zero hide what it is joined with. That is how Clang chooses between two vectors.
func (e *editor) mask() string {
	o := e.operation
	if o.Type.Kind != llvm.Vector {
		return e.compute(o.Operands)
	}
	var shown []llvm.Operand
	for i, operand := range o.Operands {
		isHidden := e.valuef("icmp eq %s, zeroinitializer", o.Operands[1-i])
		lanes := e.valuef("select <%d x i1> %s, %s zeroinitializer, %[3]s %s", o.Type.Count, isHidden, lanesType(o.Type), e.lanesOf(operand))
		e.shadows[lanes] = e.fromLanes(lanes, o.Type)
		shown = append(shown, llvm.Operand{Type: o.Type, Value: lanes})
	}
	return e.compute(shown)
}

// use gives the code for what comes of some operands: a byte that is 0 if they are all set.
func (e *editor) use(reason layer.Reason, operands ...llvm.Operand) string {
	code := set
	for _, operand := range operands {
		shadow := e.shadowOf(operand)
		if isKnown(shadow) {
			continue
		}
		own := e.valuef("call i8 %s(i64 %s, %s %s, i64 %d)", e.support.use(operand.Type.Size()), e.where(), shadowType(operand.Type), shadow, reason)
		if code != set {
			own = e.valuef("select i1 %s, i8 %s, i8 %s", e.valuef("icmp eq i8 %s, 0", code), own, code)
		}
		code = own
	}
	return code
}

func (e *editor) spread(code string, size int) string {
	return e.valuef("mul %s %s, %s", integerOf(size), e.resize(code, 1, size), repeated(1, size))
}

// taint gives the result a shadow, unless some other operands are not set.
func (e *editor) taint(shadow string, operands ...llvm.Operand) string {
	code, t := e.use(layer.Ordinary, operands...), e.operation.Type
	if code == set {
		return shadow
	}
	return e.valuef("select i1 %s, %s %s, %[2]s %[4]s", e.valuef("icmp eq i8 %s, 0", code), shadowType(t), shadow, e.spread(code, t.Size()))
}

// compute is for a result whose lanes each come from the same lane of some operands.
func (e *editor) compute(operands []llvm.Operand) string {
	code, t := e.use(layer.Ordinary, operands...), e.operation.Type
	if code == set {
		return set
	}
	lane := e.spread(code, t.Lane().Size())
	if t.Kind != llvm.Vector {
		return lane
	}
	isUnset := "zeroinitializer"
	for _, operand := range operands {
		flags := e.valuef("and %s %s, %s", shadowType(operand.Type), e.shadowOf(operand), repeated(unset, operand.Type.Size()))
		lanes := e.valuef("bitcast %s %s to %s", shadowType(operand.Type), flags, lanesType(operand.Type))
		isUnset = e.valuef("or <%d x i1> %s, %s", t.Count, e.valuef("icmp ne %s %s, zeroinitializer", lanesType(operand.Type), lanes), isUnset)
	}
	first := e.valuef("insertelement %s zeroinitializer, %s %s, i32 0", lanesType(t), shadowType(t.Lane()), lane)
	all := e.valuef("shufflevector %s %s, %[1]s zeroinitializer, <%[3]d x i32> zeroinitializer", lanesType(t), first, t.Count)
	return e.fromLanes(e.valuef("select <%d x i1> %s, %s %s, %[3]s zeroinitializer", t.Count, isUnset, lanesType(t), all), t)
}
