package opencl

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Intel's runtime compiles a whole program to one JIT object. A kernel is a wrapper with the
// kernel's name, which calls the body. Every function has the global id in three hidden variables.
const (
	intelBody = "__clang_ocl_kern_imp_"
	intelID   = "__ocl_dbg_gid"
)

type intelProgram struct {
	*dwarfKernel
	layer *layer.Layer
}

// intelKernel gives nil for an object that is none of the host's programs.
func (r *Runtime) intelKernel(module *symbols.Module) *dwarfKernel {
	p := &intelProgram{layer: r.layer}
	var bodies []symbols.Call
	for _, unit := range module.Debug().Units {
		for _, function := range unit.Functions() {
			if strings.HasPrefix(module.FunctionName(function.Entry()), intelBody) {
				calls := function.Calls(function.Entry())
				bodies = append(bodies, calls[len(calls)-1])
			}
		}
	}
	path := r.copyOfProgram(bodies)
	if path == "" {
		return nil
	}
	p.dwarfKernel = &dwarfKernel{Code: r.native.Open(module), source: r.sources.program(path, filesOf(module)), locate: p.locate, isWrapper: func(name string, addr uint64) bool {
		return module.FunctionName(addr) != intelBody+name && slices.ContainsFunc(bodies, func(body symbols.Call) bool { return body.Name == name })
	}}
	return p.dwarfKernel
}

// copyOfProgram writes out the text that some kernels were built from. The debug information names
// only a file that does not exist, by the program's number.
func (r *Runtime) copyOfProgram(bodies []symbols.Call) string {
	bodies = slices.DeleteFunc(slices.Clone(bodies), func(body symbols.Call) bool { return strings.Trim(filepath.Base(body.File), "0123456789") != "" })
	for program := range r.layer.Programs() {
		if len(bodies) == 0 || slices.ContainsFunc(bodies, func(body symbols.Call) bool {
			line, _ := source.LineOf(program.Source, body.DeclaredLine)
			return !strings.Contains(line, body.Name)
		}) {
			continue
		}
		path := r.builds.sourceOf(program.Source).path
		r.plan.Paths.Alias(bodies[0].File, path)
		return path
	}
	return ""
}

func (p *intelProgram) locate(machine *symbols.Frame, mem types.Memory) execution {
	var item workItem
	if id := p.words(machine, mem, func(v symbols.Variable) bool { return strings.HasPrefix(v.Name, intelID) }); len(id) == 3 {
		item.globalID = (*triple)(id)
	}
	var extents []extent
	for frame := machine; frame != nil && frame.Module == machine.Module; frame = frame.Caller() {
		if function := p.FunctionAt(frame.Position()); function != nil && p.isWrapper(function.Name(), frame.Position()) {
			// The wrapper's copies of the arguments are as the host gave them.
			arguments := p.words(frame, mem, func(v symbols.Variable) bool { return v.IsParameter })
			running := slices.DeleteFunc(p.layer.Launches(function.Name()), func(launch *layer.Launch) bool { return len(launch.Arguments) != len(arguments) })
			extents = make([]extent, len(arguments))
			for i, pointer := range arguments {
				given, _ := agreed(running, func(launch *layer.Launch) layer.Argument { return launch.Arguments[i] })
				extents[i] = extentOf(given, uint64(pointer))
			}
			item.complete(running)
		}
	}
	return execution{item: item, adjust: func(call symbols.Call, locals []native.Local) ([]native.Local, []engine.Scope) {
		locals = slices.DeleteFunc(locals, func(local native.Local) bool { return strings.HasPrefix(local.Name, intelID) })
		for i := range locals {
			locals[i].Memory = bufferMemory{Memory: mem, extents: extents}
			if p.mayBeAnothers(call, locals[i]) {
				locals[i].Err = errors.New("across a barrier, Intel's runtime may show another work-item's value")
			}
		}
		return locals, nil
	}}
}

// The debug information has no address spaces. These also match the macros of portable kernels.
var (
	inLocalMemory    = regexp.MustCompile(`(?i)^\s*(volatile\s+)?\w*(local|shared)`)
	inConstantMemory = regexp.MustCompile(`(?i)^\s*(const\s+|static\s+)*\w*constant`)
)

// mayBeAnothers reports whether a private variable may have lived through a barrier.
func (p *intelProgram) mayBeAnothers(call symbols.Call, local native.Local) bool {
	declaration := p.source.declaration(local.Variable)
	isShared := local.IsGlobal || !local.IsParameter && (inLocalMemory.MatchString(declaration) || inConstantMemory.MatchString(declaration))
	if isShared || local.IsParameter && !p.source.assigns(local.Name) {
		return false
	}
	return p.source.mayCrossBarrier(local.Line, call.Line)
}

// words reads some of a frame's variables, each as one word, or none if one has no place.
func (p *intelProgram) words(machine *symbols.Frame, mem types.Memory, wanted func(symbols.Variable) bool) (words []int64) {
	function := p.FunctionAt(machine.Position())
	if function == nil {
		return nil
	}
	calls := function.Calls(machine.Position())
	for _, variable := range calls[len(calls)-1].Variables {
		if !wanted(variable) {
			continue
		}
		location, err := variable.Locate(mem, machine)
		if err != nil || location.Held != nil {
			return nil
		}
		word, _ := types.ReadUint(mem, location.Addr, 8)
		words = append(words, int64(word))
	}
	return words
}

// complete works out the other ids from the global one and the launch.
func (w *workItem) complete(running []*layer.Launch) {
	type geometry struct {
		dimensions            int64
		offset, global, local triple
	}
	g, ok := agreed(running, func(l *layer.Launch) geometry { return geometry{l.Dimensions, l.Offset, l.GlobalSize, l.LocalSize} })
	if !ok {
		return
	}
	w.dimensions, w.offset, w.globalSize = g.dimensions, &g.offset, &g.global
	remainder, quotient := func(a, b int64) int64 { return a % b }, func(a, b int64) int64 { return a / b }
	if w.globalID == nil || slices.Min(g.local[:]) < 1 || *g.global.with(g.local, remainder) != (triple{}) {
		return
	}
	from := w.globalID.with(g.offset, func(a, b int64) int64 { return a - b })
	w.localSize, w.groupCount = &g.local, g.global.with(g.local, quotient)
	w.localID, w.groupID = from.with(g.local, remainder), from.with(g.local, quotient)
}

// agreed gives a fact about the running launch, if all that it may be agree on it.
func agreed[T comparable](candidates []*layer.Launch, fact func(*layer.Launch) T) (value T, ok bool) {
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(other *layer.Launch) bool { return fact(other) != fact(candidates[0]) }) {
		return value, false
	}
	return fact(candidates[0]), true
}
