// Package debugbuild makes a second build of a kernel, in which it can be stopped and its variables read.
//
// The program's own PoCL compiles the source to LLVM's form, with no optimisation. Each variable is then
// moved to a place that we choose, each line gets a site, and PoCL compiles the result as it would any
// kernel. So nothing depends on how PoCL runs a group's work-items, or on what its optimiser keeps.
//
// A work-group has an area: a header, the __local variables, and a record for each work-item.
// The header's first word is the position: the work-item that runs, and the number of its last site.
package debugbuild

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
	"github.com/dap-numba/dap-numba/types"
)

// Kernel describes the debug build of one kernel.
type Kernel struct {
	// Functions are the kernel, and then the program's functions that it may call.
	Functions []*Function
	// Statics are the variables in __local and __constant memory.
	Statics []*Variable
	// Sites are in the order of their numbers, which start at 1.
	Sites []*Site
	// FixedSize is where in the area the records begin, and ItemSize the size of each.
	FixedSize, ItemSize uint64
	// Additions are another package's.
	Additions Additions

	program *Program
	// flagsEnd is the end of the part of a record that a work-item clears when it starts.
	flagsEnd uint64
}

// The layout of the area, beyond what the layer writes.
const (
	headerSize = 256
	// SerialOffset is that of the header's word that a work-item copies to the start of its record.
	SerialOffset = 22 * 8
	flagsStart   = 8
)

// Function is one of the program's. OpenCL C has no recursion, so its variables have one place in a record.
type Function struct {
	Name, File    string
	Line, EndLine int
	Variables     []*Variable
	Sites         []*Site
	// First is where it begins. It is nil for a helper that does nothing.
	First *Site
	// CallerOffset is that of the 32-bit number of the site that it will return to. It is 0 for the kernel.
	CallerOffset uint64
	// Code and Blocks are those of the plain build.
	Code   *llvm.Function
	Blocks []*llvm.Block

	subprogram *llvm.Node
}

// SiteKind says what a site is for.
type SiteKind int

// The kinds of site.
const (
	// LineSite comes before the first code of a line, each time that the line is begun.
	LineSite SiteKind = iota
	// EndSite comes before a function returns at its closing brace, and before the kernel returns at all.
	EndSite
	// ReturnSite comes just after a call of one of the program's functions.
	ReturnSite
	// Mark only updates the position, where a line is taken up again. Nothing can stop at it.
	Mark
)

// Site is a place in a function.
type Site struct {
	Number   int
	Kind     SiteKind
	Function *Function
	File     string
	Line     int
	// BeginsLine holds for those at which a breakpoint on the line stops.
	BeginsLine bool

	instruction *llvm.Instruction
	scope       *llvm.Node
	names       *Names
}

// Space is where a variable lies.
type Space int

// The spaces.
const (
	Private  Space = iota // at an offset in the work-item's record
	Local                 // at an offset in the area
	Constant              // in the library
)

// Variable is a parameter or a declared variable.
type Variable struct {
	Name   string
	Type   types.Type
	Space  Space
	Offset uint64
	// Parameter counts from 1. It is 0 for any other variable.
	Parameter int
	// IsGlobal means that it is declared outside any function.
	IsGlobal bool
	// IsArray means that a pointer into it has a known end.
	IsArray bool
	// IsIndirect means that its place holds only its address.
	IsIndirect bool
	// StateOffset is that of a private variable's State. A parameter has none.
	StateOffset uint64
	// Assignment is how its state comes to be Set.
	Assignment Assignment
	// Storage is the value or the global that it has in the plain code, and Size that of its place.
	Storage string
	Size    uint64
	// Declaration is the record that begins a private variable's life.
	Declaration *llvm.Instruction
	// IsByValue means a structure that the caller has copied.
	IsByValue bool

	line        int
	scope       *llvm.Node
	typeNode    *llvm.Node
	align       uint64
	initialiser *llvm.Instruction
	isArgument  bool
}

// Assignment is how a private variable gets its first value.
type Assignment int

// The ways.
const (
	// Initialised means that it has one from its declaration.
	Initialised Assignment = iota
	// Whole means by a store to all of it, which is seen.
	Whole
	// Unseen means a part at a time, or through a pointer. It is Filled from its declaration on.
	Unseen
)

// State is a byte that says whether a private variable has a value.
type State byte

// The states. A variable with no initialiser is filled with UnsetPattern at its declaration.
const (
	Unset State = iota
	Set
	Filled
)

// UnsetPattern is a NaN as a float and, twice over, as a double. So a sum that begins with it shows the mistake.
const UnsetPattern uint32 = 0xfffda5a5

// Visible gives the variables that are in scope at a site and have been declared, in the order of the source.
// An inner one hides an outer one.
func (k *Kernel) Visible(site *Site) (visible []*Variable) {
	depths := map[*llvm.Node]int{}
	for scope := site.scope; scope != nil; scope = scope.Get("scope") {
		depths[scope] = len(depths) + 1
	}
	byName := map[string]*Variable{}
	for _, variable := range slices.Concat(site.Function.Variables, k.Statics) {
		isInScope := depths[variable.scope] > 0 && variable.isDeclaredAt(site)
		if !variable.IsGlobal && !isInScope {
			continue
		}
		if outer := byName[variable.Name]; outer == nil || !variable.IsGlobal && depths[variable.scope] < depths[outer.scope] {
			byName[variable.Name] = variable
		}
		visible = append(visible, variable)
	}
	visible = slices.DeleteFunc(visible, func(variable *Variable) bool { return byName[variable.Name] != variable })
	slices.SortStableFunc(visible, func(a, b *Variable) int { return a.line - b.line })
	return visible
}

func (v *Variable) isDeclaredAt(site *Site) bool {
	switch {
	case v.Parameter > 0:
		return true
	case v.Space != Private:
		return v.line <= site.Line
	case v.initialiser != nil:
		return v.initialiser.Order < site.instruction.Order
	}
	// The rest of a line such as `int a[2] = {f(), 1};` comes after the declaration.
	return v.Declaration.Order < site.instruction.Order && (v.line != site.Line || site.Kind != LineSite)
}

// IsEnd reports whether a site is where a work-item ends.
func (k *Kernel) IsEnd(site *Site) bool {
	return site.Kind == EndSite && site.Function == k.Functions[0]
}

// SiteNumbered gives nil for a number that is no site's.
func (k *Kernel) SiteNumbered(number uint32) *Site {
	if number == 0 || int(number) > len(k.Sites) {
		return nil
	}
	return k.Sites[number-1]
}
