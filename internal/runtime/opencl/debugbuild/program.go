package debugbuild

import (
	"debug/dwarf"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/types"
)

// renamed is what PoCL's macros put before any name that is also a built-in function's, such as step.
const renamed = "_cl_"

// Program is a whole program, unoptimised and with its debug information.
type Program struct {
	module    *llvm.Module
	functions map[string]*llvm.Function
	typeAt    func(dwarf.Offset) types.Type
	texts     map[string][]string // the lines of each source file
}

// ParseProgram reads what the front end has printed.
func ParseProgram(text string) *Program {
	p := &Program{module: llvm.Parse(text), functions: map[string]*llvm.Function{}, texts: map[string][]string{}}
	p.typeAt = native.Types(p.typeEntry, renamed)
	for _, function := range p.module.Functions {
		p.functions[function.Name] = function
	}
	return p
}

// fileOf gives the path of the file of a scope, a variable or a macro file.
func fileOf(node *llvm.Node) string {
	file := node.Get("file")
	if name := file.Text("filename"); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(file.Text("directory"), file.Text("filename"))
}

func isPoCLs(file string) bool { return strings.HasSuffix(filepath.Dir(file), "/pocl/include") }

func nameOf(node *llvm.Node) string { return strings.TrimPrefix(node.Text("name"), renamed) }

// isOwn tells the program's functions from the built-in ones that PoCL has linked in.
func (p *Program) isOwn(function *llvm.Function) bool {
	subprogram := p.module.DebugOf(function.Header)
	return subprogram.Get("unit") != nil && !isPoCLs(fileOf(subprogram))
}

// isInCache recognises PoCL's copy of a header that the host has given as text.
func isInCache(file string) bool { return strings.HasPrefix(file, "/proc/self/fd/") }

// Includes gives the files that the program includes, other than PoCL's own.
func (p *Program) Includes() (files []string) {
	var add func(parent *llvm.Node)
	add = func(parent *llvm.Node) {
		for _, node := range parent.Get("nodes").Items() {
			if isMacroFile(node) && !isPoCLs(fileOf(node)) {
				files = append(files, fileOf(node))
				add(node)
			}
		}
	}
	for _, unit := range p.module.Node("!llvm.dbg.cu").Items() {
		for _, source := range unit.Get("macros").Items() {
			add(source)
		}
	}
	return slices.DeleteFunc(files, isInCache)
}

// sourceAt gives the text from a location to the end of its line, or "".
func (p *Program) sourceAt(location *llvm.Node) string {
	file := fileOf(location.Get("scope"))
	if p.texts[file] == nil {
		text, _ := source.ReadText(file) // without it, steps only stop at a few more lines
		p.texts[file] = strings.Split(text, "\n")
	}
	line, column := int(location.Int("line")), int(location.Int("column"))
	if line < 1 || line > len(p.texts[file]) || column < 1 || column > len(p.texts[file][line-1]) {
		return ""
	}
	return p.texts[file][line-1][column-1:]
}

// reach lists a function, and every one that it may call. It notes each global name that they use.
func (p *Program) reach(root *llvm.Function, used map[string]bool) []*llvm.Function {
	reached := []*llvm.Function{root}
	used[root.Name] = true
	for i := 0; i < len(reached); i++ {
		for _, name := range llvm.GlobalName.FindAllString(strings.Join(reached[i].Body, "\n"), -1) {
			if function := p.functions[name]; function != nil && !used[name] {
				reached = append(reached, function)
			}
			used[name] = true
		}
	}
	return reached
}

func (p *Program) functionNamed(name string) *llvm.Function {
	i := slices.IndexFunc(p.module.Functions, func(function *llvm.Function) bool {
		return strings.TrimPrefix(llvm.Unquote(function.Name[1:]), renamed) == strings.TrimPrefix(name, renamed)
	})
	if i < 0 || !p.isOwn(p.module.Functions[i]) {
		return nil
	}
	return p.module.Functions[i]
}

// ErrGlobalVariables refuses a kernel whose two builds could not share their variables.
var ErrGlobalVariables = errors.New("it uses a variable in __global memory that is declared by the program, not passed to it")

// Kernel plans the debug build of a kernel.
func (p *Program) Kernel(name string) (*Kernel, error) {
	root := p.functionNamed(name)
	if root == nil {
		return nil, fmt.Errorf("the source has no kernel named %s", name)
	}
	k := &Kernel{program: p}
	used := map[string]bool{}
	for _, code := range p.reach(root, used) {
		if p.isOwn(code) {
			k.Functions = append(k.Functions, p.newFunction(code))
		}
	}
	for _, function := range k.Functions {
		k.findVariables(function)
		k.findSites(function)
	}
	err := k.findStatics(used)
	k.LayOut()
	return k, err
}

func (p *Program) newFunction(code *llvm.Function) *Function {
	code.NameValues()
	subprogram := p.module.DebugOf(code.Header)
	line := int(subprogram.Int("line"))
	return &Function{
		Name: nameOf(subprogram), File: fileOf(subprogram), Line: line, EndLine: line,
		Code: code, subprogram: subprogram, Blocks: code.Blocks(),
	}
}

// FunctionCalledBy gives nil unless an instruction calls one of the program's functions.
func (k *Kernel) FunctionCalledBy(instruction *llvm.Instruction) *Function {
	callee := instruction.Callee()
	if i := slices.IndexFunc(k.Functions, func(function *Function) bool { return function.Code.Name == callee }); i >= 0 {
		return k.Functions[i]
	}
	return nil
}
