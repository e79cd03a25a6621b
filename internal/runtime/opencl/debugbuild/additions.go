package debugbuild

import (
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Additions are more code for a debug build. It can use %dap.record, the address of the work-item's record, and
// %dap.position, whose upper half is the work-item's number.
type Additions struct {
	Edits map[*llvm.Instruction]Edit
	// Declarations are left out where the program has them.
	Declarations, Definitions []string
}

// Edit has the lines that come around an instruction, and its new Text if it has one.
type Edit struct {
	Before, After []string
	Text          string
}

// Module gives the program's plain code.
func (k *Kernel) Module() *llvm.Module { return k.program.module }

// Hide adds a private variable that is never shown. If its storage is an alloca or a parameter, that moves to the record.
// LayOut must follow.
func (f *Function) Hide(storage string, size uint64, definition string) *Variable {
	variable := &Variable{Storage: storage, Size: size, align: alignmentIn(definition), IsByValue: isByValue(definition)}
	f.Variables = append(f.Variables, variable)
	return variable
}

// Hide adds a __local variable that is never shown. LayOut must follow.
func (k *Kernel) Hide(global string, size uint64) {
	k.Statics = append(k.Statics, &Variable{Space: Local, Storage: global, Size: size, align: 16})
}

// SiteAt describes the place of any instruction, as a Mark would. It has no number.
func (k *Kernel) SiteAt(function *Function, instruction *llvm.Instruction) *Site {
	site := &Site{Kind: Mark, Function: function, File: function.File, Line: function.Line, instruction: instruction, scope: function.subprogram}
	if location := k.program.module.DebugOf(instruction.Text); location.Int("line") != 0 {
		site.scope = location.Get("scope")
		site.File, site.Line = fileOf(site.scope), int(location.Int("line"))
	}
	return site
}

// DeclaredAt gives the line of a variable.
func (v *Variable) DeclaredAt() (function, file string, line int) {
	scope := v.scope
	for scope != nil && scope.Kind != "DISubprogram" {
		scope = scope.Get("scope")
	}
	return nameOf(scope), fileOf(v.scope), v.line
}
