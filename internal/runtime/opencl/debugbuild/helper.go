package debugbuild

import (
	"context"
	"debug/dwarf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
	"github.com/dap-numba/dap-numba/types"
)

// Helper is one of the program's functions, for an expression to call. A kernel that only calls it is added
// to the source, and run in another process, so the call cannot change the program.
type Helper struct {
	Name       string
	Parameters []types.Type
	// Refusal, if set, is why it cannot be called.
	Refusal error

	spellings []string // of the parameters' types
}

// callerName is that of the added kernel.
const callerName = "dap_numba_call"

// Helper finds a function by its name.
func (p *Program) Helper(name string) (*Helper, bool) {
	code := p.functionNamed(name)
	if code == nil {
		return nil, false
	}
	helper := &Helper{Name: name}
	signature := p.module.DebugOf(code.Header).Get("type").Get("types")
	declared := signature.Items()
	if signature.Item(0) == nil {
		helper.Refusal = errors.New("it returns nothing")
	} else {
		declared = declared[1:]
	}
	for _, node := range declared {
		helper.Parameters = append(helper.Parameters, p.typeOf(node))
		helper.spellings = append(helper.spellings, spellingOf(node))
	}
	used := map[string]bool{}
	p.reach(code, used)
	for name := range used {
		if needsWorkGroup(name) {
			helper.Refusal = errors.New("it needs its work-group")
		}
	}
	if slices.ContainsFunc(signature.Items(), isPointer) {
		helper.Refusal = errors.New("it takes or returns a pointer")
	}
	return helper, true
}

func needsWorkGroup(function string) bool {
	return workItemFunction.MatchString(function) || strings.Contains(function, "barrier") || strings.Contains(function, "_group_")
}

func isPointer(node *llvm.Node) bool { return tagOf(underlying(node)) == dwarf.TagPointerType }

// spellingOf leaves out qualifiers.
func spellingOf(node *llvm.Node) string {
	for node != nil && nameOf(node) == "" {
		node = node.Get("baseType")
	}
	return keywords[tagOf(node)] + nameOf(node)
}

// Build compiles the kernel that calls a helper of a program.
func (h *Helper) Build(ctx context.Context, compiler *Compiler, program layer.Program, path string) (*Library, error) {
	var parameters, arguments []string
	for i, spelling := range h.spellings {
		parameters = append(parameters, fmt.Sprintf("__global %s *dap_numba_%d", spelling, i))
		arguments = append(arguments, fmt.Sprintf("*dap_numba_%d", i))
	}
	program.Source += fmt.Sprintf("\n__kernel void %s(%s) { __auto_type dap_numba_result = %s(%s); }\n",
		callerName, strings.Join(parameters, ", "), h.Name, strings.Join(arguments, ", "))
	parsed, err := compiler.Front(ctx, &program, func(string) string { return path })
	if err != nil {
		return nil, err
	}
	caller, err := parsed.Kernel(callerName)
	if err != nil {
		return nil, err
	}
	return compiler.Finish(ctx, caller)
}

// Call runs what Build has made.
func (h *Helper) Call(ctx context.Context, compiler *Compiler, library *Library, arguments [][]byte) (types.Value, error) {
	const limit = 5 * time.Second
	group, memory := loneWorkItem(arguments)
	outcome, err := compiler.Run(ctx, library, Replay{Group: group, Memory: memory, Limit: limit})
	switch {
	case err != nil:
		return nil, err
	case outcome.Signal == syscall.SIGVTALRM:
		return nil, fmt.Errorf("it did not return in %v", limit)
	case outcome.Signal != 0:
		return nil, fmt.Errorf("it failed: %v", outcome.Signal)
	}
	variables := library.Functions[0].Variables
	result := variables[len(variables)-1]
	return result.Type.At(outcome.Area, outcome.Area.Base+library.FixedSize+result.Offset), nil
}

// loneWorkItem lays out a launch of one work-item, with a buffer for each argument. Each part has pages of its own.
func loneWorkItem(arguments [][]byte) (*layer.Group, types.Bytes) {
	memory := types.Bytes{Base: 1 << 28}
	add := func(data any) uint64 {
		addr := memory.Base + uint64(len(memory.Data))
		memory.Data, _ = binary.Append(memory.Data, binary.LittleEndian, data) // each is of a fixed size
		memory.Data = append(memory.Data, make([]byte, pageSize-len(memory.Data)%pageSize)...)
		return addr
	}
	var pointers []uint64
	for _, argument := range arguments {
		buffer := add(argument)
		pointers = append(pointers, add(buffer))
	}
	one := [3]int64{1, 1, 1}
	group := &layer.Group{Count: one, Size: one}
	group.Pointers = add(pointers)
	group.Context = add([3][3]int64{group.Count, {}, group.Size})
	return group, memory
}
