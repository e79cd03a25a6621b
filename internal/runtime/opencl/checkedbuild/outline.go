package checkedbuild

import (
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// outline is a function's plain code, taken apart.
type outline struct {
	parameters []llvm.Operand
	operations map[*llvm.Instruction]*llvm.Operation
	// definitions and users are by a value's name.
	definitions map[string]*llvm.Operation
	users       map[string][]*llvm.Operation
	// updates are the loads whose value is computed with and stored back, as by +=.
	updates map[*llvm.Operation]bool
	// mayPoll means that it has a compare-and-swap, which an ordinary read may prepare.
	mayPoll bool
	// forks is nil until they are needed.
	forks map[*llvm.Block]fork
}

func newOutline(module *llvm.Module, function *debugbuild.Function) *outline {
	o := &outline{
		operations: map[*llvm.Instruction]*llvm.Operation{}, definitions: map[string]*llvm.Operation{},
		users: map[string][]*llvm.Operation{}, updates: map[*llvm.Operation]bool{},
	}
	parameters, _, _ := function.Code.Parameters()
	for _, parameter := range parameters {
		o.parameters = append(o.parameters, module.ParseOperand(parameter, nil))
	}
	for _, block := range function.Blocks {
		for _, instruction := range block.Instructions {
			o.add(module.Operation(instruction))
		}
	}
	for _, operation := range o.operations {
		if operation.Opcode == "store" {
			o.findUpdates(operation.Operands[0].Value, operation.Operands[1].Value, false)
		}
	}
	return o
}

func (o *outline) add(operation *llvm.Operation) {
	o.operations[operation.Instruction] = operation
	if operation.Result != "" {
		o.definitions[operation.Result] = operation
	}
	if operation.IsLifetimeMarker() {
		return
	}
	for _, operand := range operation.Operands {
		o.users[operand.Value] = append(o.users[operand.Value], operation)
	}
	o.mayPoll = o.mayPoll || strings.Contains(operation.Callee(), "cmpxchg") || strings.Contains(operation.Callee(), "compare_exchange")
}

var (
	arithmetic = []string{"add", "sub", "mul", "sdiv", "udiv", "fadd", "fsub", "fmul", "fdiv"}
	reshaping  = []string{"trunc", "zext", "sext", "fpext", "fptrunc", "sitofp", "fptosi", "extractelement", "insertelement", "shufflevector"}
)

func isMultiplyAdd(operation *llvm.Operation) bool {
	return strings.HasPrefix(operation.Callee(), "@llvm.fmuladd.")
}

// findUpdates looks through the expression that is stored at a pointer.
func (o *outline) findUpdates(value, pointer string, isComputedWith bool) {
	operation := o.definitions[value]
	switch {
	case operation == nil:
		return
	case operation.Opcode == "load" && isComputedWith && operation.Operands[0].Value == pointer:
		o.updates[operation] = true
		return
	case slices.Contains(arithmetic, operation.Opcode) || isMultiplyAdd(operation):
		isComputedWith = true
	case !slices.Contains(reshaping, operation.Opcode):
		return
	}
	for _, operand := range operation.Operands {
		o.findUpdates(operand.Value, pointer, isComputedWith)
	}
}

// isDirect reports whether some storage is only loaded and stored by its own name, so that no access can miss it.
func (o *outline) isDirect(storage string) bool {
	return !slices.ContainsFunc(o.users[storage], func(user *llvm.Operation) bool {
		return user.Opcode != "load" && (user.Opcode != "store" || user.Operands[0].Value == storage)
	})
}
