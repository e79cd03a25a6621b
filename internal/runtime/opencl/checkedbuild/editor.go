package checkedbuild

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// editor makes one pass over one function.
type editor struct {
	*Build
	*outline
	function *debugbuild.Function
	edits    map[*llvm.Instruction]debugbuild.Edit
	shadows  map[string]string // by a value's name
	declared map[*llvm.Instruction]*debugbuild.Variable
	values   int

	// These are of the instruction at hand. New code goes to lines, which is before it or after it.
	operation *llvm.Operation
	edit      debugbuild.Edit
	lines     *[]string
	position  string
}

func (b *Build) newEditor(function *debugbuild.Function, edits map[*llvm.Instruction]debugbuild.Edit) *editor {
	e := &editor{
		Build: b, outline: b.outlines[function], function: function, edits: edits,
		shadows: map[string]string{}, declared: map[*llvm.Instruction]*debugbuild.Variable{},
	}
	for _, variable := range function.Variables {
		e.declared[variable.Declaration] = variable
	}
	return e
}

func (e *editor) editFunction() {
	for _, block := range llvm.ReversePostorder(e.function.Blocks[0]) {
		first := slices.IndexFunc(block.Instructions, func(instruction *llvm.Instruction) bool { return instruction.Opcode != "phi" })
		for i, instruction := range block.Instructions {
			e.operation, e.edit, e.position = e.operations[instruction], debugbuild.Edit{}, ""
			e.lines = &e.edit.Before
			if e.followsMemory() {
				e.follow(block, i == first)
			}
			e.lines = &e.edit.After
			e.checkArithmetic()
			e.edits[instruction] = e.edit
		}
	}
}

// follow keeps the shadows true across an instruction, and tells the layer what that does.
func (e *editor) follow(block *llvm.Block, beginsBlock bool) {
	switch {
	case beginsBlock && block == e.function.Blocks[0]:
		e.enterFunction()
	case beginsBlock:
		e.enterBlock(block)
	}
	switch o := e.operation; {
	case o.IsDebugRecord():
		e.declare(e.declared[o.Instruction])
	case o.IsLifetimeMarker():
	case o.Opcode == "load":
		e.load()
	case o.Opcode == "store":
		e.store()
	case o.Opcode == "atomicrmw" || o.Opcode == "cmpxchg":
		e.atomicInstruction()
	case o.Opcode == "call":
		e.call()
	case o.Opcode == "ret":
		e.leaveFunction()
	case len(block.Successors) > 1 && (o.Opcode == "br" || o.Opcode == "switch"):
		e.branch(block)
	case o.Result != "" && o.Opcode != "alloca":
		e.lines = &e.edit.After
		e.shadows[o.Result] = e.propagate()
	}
}

func (e *editor) emitf(format string, args ...any) {
	*e.lines = append(*e.lines, fmt.Sprintf(format, args...))
}

// valuef emits an instruction, and gives its result.
func (e *editor) valuef(format string, args ...any) string {
	e.values++
	value := fmt.Sprintf("%%dap.check.%d", e.values)
	e.emitf("%s = %s", value, fmt.Sprintf(format, args...))
	return value
}

func (e *editor) inRecord(variable *debugbuild.Variable) string {
	return e.valuef("getelementptr i8, ptr %%dap.record, i64 %d", variable.Offset)
}

func (e *editor) addCheckpoint(point checkpoint) int {
	point.function = e.function
	e.checkpoints = append(e.checkpoints, &point)
	return len(e.checkpoints)
}

// whereAt gives the work-item and a number in one word, which is how each call of the layer begins.
func (e *editor) whereAt(number int) string { return e.valuef("or i64 %%dap.position, %d", number) }

// where makes the instruction at hand a checkpoint.
func (e *editor) where() string {
	if e.position == "" {
		e.position = e.whereAt(e.addCheckpoint(checkpoint{instruction: e.operation.Instruction}))
	}
	return e.position
}

// widen gives an integer as a word.
func (e *editor) widen(operand llvm.Operand, extension string) string {
	if operand.Type.Bits == 64 {
		return operand.Value
	}
	return e.valuef("%s %s to i64", extension, operand)
}
