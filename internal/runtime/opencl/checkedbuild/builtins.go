package checkedbuild

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// signatureOf drops what PoCL's macros put before a built-in function's name.
func signatureOf(instruction *llvm.Instruction) llvm.Signature {
	signature := llvm.Demangle(instruction.Callee())
	signature.Name = strings.TrimPrefix(signature.Name, "_cl_")
	return signature
}

var (
	memoryIntrinsic = regexp.MustCompile(`^llvm\.mem(cpy|move|set)\.`)
	vectorAccess    = regexp.MustCompile(`^v(load|store)(a?)(_half)?(\d*)(_rt[enpz])?$`)
	atomicFunction  = regexp.MustCompile(`^atom(?:ic)?_(?:fetch_)?(\w+?)(?:_explicit)?$`)
	// A lane of these does not come from the same lane of each operand.
	blending = regexp.MustCompile(`^(select|bitselect|shuffle2?|cross|any|all|printf|read_image.*|(work|sub)_group_.*)$`)
	reducing = regexp.MustCompile(`^(dot|(fast_)?(length|distance))$`)
)

func (e *editor) callBuiltIn() {
	o, signature := e.operation, signatureOf(e.operation.Instruction)
	name := signature.Name
	e.hasSubGroups = e.hasSubGroups || strings.HasPrefix(name, "sub_group_")
	e.hasImages = e.hasImages || strings.HasPrefix(name, "read_image") || strings.HasPrefix(name, "write_image")
	switch {
	case memoryIntrinsic.MatchString(name):
		e.copyMemory()
	case isBarrier(name):
		e.barrier()
	case name == "wait_group_events":
		e.emitf("call void %s(i64 %%dap.position)", e.support.layer("wait"))
	case len(signature.Parameters) != len(o.Operands):
		e.computeBuiltIn(signature)
	case vectorAccess.MatchString(name):
		e.accessVector(signature)
	case strings.HasPrefix(name, "async_work_group_"):
		e.copyByGroup(signature)
	case name != "prefetch":
		e.writeThroughPointers(signature)
		e.computeBuiltIn(signature)
	}
}

func (e *editor) copyMemory() {
	o := e.operation
	var from *llvm.Operand
	if o.Operands[1].Type.Kind == llvm.Pointer {
		from = &o.Operands[1]
	}
	if allowed := e.copy(o.Operands[0], from, o.Operands[2]); o.Operands[2].Type.Bits == 64 {
		e.edit.Text = o.With(map[int]string{2: allowed})
	}
}

// accessVector is for vload and vstore, whose last arguments are an offset and a pointer.
func (e *editor) accessVector(signature llvm.Signature) {
	o, parts := e.operation, vectorAccess.FindStringSubmatch(signature.Name)
	isStore, isAligned, isHalf := parts[1] == "store", parts[2] != "", parts[3] != ""
	last := len(o.Operands) - 1
	moved := signature.Parameters[last]
	moved.Lanes, _ = strconv.Atoi(cmp.Or(parts[4], "1"))
	size := moved.Lanes * moved.LaneSize
	stride := size
	if isAligned {
		stride = moved.Stride()
	}
	pointer := o.Operands[last]
	pointer.Value = e.valuef("getelementptr [%d x i8], %s, %s", stride, pointer, o.Operands[last-1])
	e.shadows[pointer.Value] = e.shadowOf(o.Operands[last])
	e.use(layer.Addresses, o.Operands[last-1])

	var address, shadow string
	switch value := o.Operands[0]; {
	case !isStore:
		address, shadow = e.read(pointer, size, manner{})
		if !isHalf {
			e.shadows[o.Result] = e.resize(shadow, size, o.Type.Size())
		}
	case isHalf || value.Type.Kind == llvm.Pointer: // a wide vector is passed in memory
		address = e.access(pointer, size, manner{access: layer.Fills})
	default:
		address = e.write(pointer, value, size, manner{access: layer.Writes})
	}
	e.edit.Text = o.With(map[int]string{last - 1: "0", last: address})
}

var copiesToLocal = regexp.MustCompile(`copyPU(7CLlocal|3AS3)`)

func (e *editor) copyByGroup(signature llvm.Signature) {
	o := e.operation
	to, from := o.Operands[0], o.Operands[1]
	toStride, fromStride := "1", "1"
	switch { // the stride is that of the global side
	case !strings.Contains(signature.Name, "strided"):
	case copiesToLocal.MatchString(o.Callee()):
		fromStride = o.Operands[3].Value
	default:
		toStride = o.Operands[3].Value
	}
	count := e.valuef("call i64 %s(i64 %s, %s, i64 %s, %s, i64 %s, %s, i64 %d, i64 %s, i64 %s)", e.support.layer("group_copy"),
		e.where(), to, e.shadowOf(to), from, e.shadowOf(from), o.Operands[2], signature.Parameters[0].Stride(), toStride, fromStride)
	e.edit.Text = o.With(map[int]string{2: count})
}

// writeThroughPointers is for the atomic functions, and those with a second result, such as sincos.
func (e *editor) writeThroughPointers(signature llvm.Signature) {
	o, addresses := e.operation, map[int]string{}
	for i, parameter := range signature.Parameters {
		if !parameter.IsPointer || parameter.LaneSize == 0 {
			continue
		}
		how := manner{access: layer.Fills}
		if parts := atomicFunction.FindStringSubmatch(signature.Name); parts != nil && i == 0 {
			how = atomicManner(parts[1], e.users[o.Result] != nil)
		}
		addresses[i] = e.access(o.Operands[i], parameter.Lanes*parameter.LaneSize, how)
	}
	e.edit.Text = o.With(addresses)
}

func atomicManner(operation string, isResultUsed bool) manner {
	switch operation {
	case "init":
		return manner{access: layer.Fills}
	case "load":
		return manner{access: layer.LoadsAtomically, acquires: true}
	case "store", "flag_clear":
		return manner{access: layer.StoresAtomically}
	}
	isUpdated := slices.Contains([]string{"add", "sub", "inc", "dec", "min", "max", "or", "xor"}, operation)
	return manner{access: layer.UpdatesAtomically, acquires: isResultUsed, isUpdated: isUpdated}
}

// computeBuiltIn counts a result as set wherever it cannot tell its lanes apart: a short vector may be passed as one number.
func (e *editor) computeBuiltIn(signature llvm.Signature) {
	o := e.operation
	if o.Result == "" || blending.MatchString(signature.Name) || atomicFunction.MatchString(signature.Name) {
		return
	}
	var operands []llvm.Operand
	for i, operand := range o.Operands {
		isPacked := i < len(signature.Parameters) && signature.Parameters[i].Lanes != operand.Type.Lanes()
		if operand.Type.Kind != llvm.Pointer && !isPacked && (operand.Type.Lanes() == o.Type.Lanes() || reducing.MatchString(signature.Name)) {
			operands = append(operands, operand)
		}
	}
	e.lines = &e.edit.After
	e.shadows[o.Result] = e.compute(operands)
}
