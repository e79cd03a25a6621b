package checkedbuild

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Shadows pass in and out of the program's functions through cells, since none can be called while it runs.

func (e *editor) parameterCell(function *debugbuild.Function, index int, t *llvm.Type) *cell {
	return e.cells.of(storageKey{function, fmt.Sprint("parameter ", index)}, t.Size())
}

func (e *editor) resultCell(function *debugbuild.Function, t *llvm.Type) *cell {
	return e.cells.of(storageKey{function, "result"}, t.Size())
}

func (e *editor) isKernel() bool { return e.function == e.kernel.Functions[0] }

func (e *editor) enterFunction() {
	for i, parameter := range e.parameters {
		copied := e.objects.byStorage[storageKey{e.function, parameter.Value}]
		switch {
		case copied != nil && e.isKernel():
			e.mark(copied, 0)
		case copied != nil: // the caller has seen to its shadow
		case e.isKernel():
			e.shadows[parameter.Value] = e.objects.byParameter[i+1].provenance()
		default:
			e.shadows[parameter.Value] = e.loadCell(e.parameterCell(e.function, i, parameter.Type), parameter.Type.Size())
		}
	}
	for _, object := range e.objects.all {
		if e.isKernel() && object.space == constantSpace && !object.IsPointee {
			e.emitf("call void %s(i64 %d, ptr %s, i64 %d)", e.support.layer("constant"), object.number, object.Storage, object.Size)
		}
	}
}

func (e *editor) leaveFunction() {
	if operands := e.operation.Operands; len(operands) == 1 && operands[0].Type.Kind != llvm.Void {
		e.storeCell(e.resultCell(e.function, operands[0].Type), operands[0].Type.Size(), e.shadowOf(operands[0]))
	}
}

func (e *editor) call() {
	o := e.operation
	callee := e.kernel.FunctionCalledBy(o.Instruction)
	if callee == nil {
		e.callBuiltIn()
		return
	}
	for i, parameter := range e.outlines[callee].parameters[:min(len(o.Operands), len(e.outlines[callee].parameters))] {
		argument := o.Operands[i]
		copied := e.objects.byStorage[storageKey{callee, parameter.Value}]
		if copied == nil {
			e.storeCell(e.parameterCell(callee, i, argument.Type), argument.Type.Size(), e.shadowOf(argument))
			continue
		}
		place := llvm.Operand{Type: argument.Type, Value: e.inRecord(copied.Variable)}
		e.shadows[place.Value] = copied.provenance()
		e.copy(place, &argument, llvm.IntegerConstant(int(copied.Size)))
	}
	if o.Result != "" {
		e.lines = &e.edit.After
		e.shadows[o.Result] = e.loadCell(e.resultCell(callee, o.Type), o.Type.Size())
	}
}

// declare begins the life of a variable, if there is one.
func (e *editor) declare(variable *debugbuild.Variable) {
	if variable == nil || !beginsUnset(variable) {
		return
	}
	key := storageKey{e.function, variable.Storage}
	if object := e.objects.byStorage[key]; object != nil {
		e.mark(object, object.origin)
	} else if cell := e.cells.byStorage[key]; cell != nil {
		// As an instruction, it is not taken for a constant that is set.
		e.storeCell(cell, cell.size, e.valuef("or %s 0, %s", integerOf(cell.size), repeated(byte(cell.origin), cell.size)))
	}
}

func (e *editor) mark(object *object, code int) {
	e.emitf("call void %s(i64 %%dap.position, ptr %s, i64 %s, i64 %d, i64 %d)",
		e.support.layer("mark"), object.Storage, object.provenance(), object.Size, code)
}
