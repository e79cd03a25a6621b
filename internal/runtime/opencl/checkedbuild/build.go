// Package checkedbuild adds checks to a kernel's debug build, and puts what they find into words.
//
// The build calls the layer at each access to memory and each barrier: see helpers/source/checks.h. Each value has a
// shadow, an integer as wide as itself. That says which bytes were never set, and which object a pointer was made from.
package checkedbuild

import (
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Checks are those that kernels have.
const Checks = check.All &^ check.NegativeIndex

// Needed gives the checks to build in for some that are on. The default ones come together, as they share their calls.
func Needed(on check.Set) check.Set {
	if on.Has(check.Default) {
		on |= check.Default
	}
	return on & Checks
}

// Build is the checks of one kernel.
type Build struct {
	kernel   *debugbuild.Kernel
	checks   check.Set
	outlines map[*debugbuild.Function]*outline
	objects  objects
	cells    cells
	// checkpoints are numbered from 1.
	checkpoints []*checkpoint
	support     support

	hasSubGroups, hasImages bool
}

// checkpoint is an instruction at which a fault can be reported.
type checkpoint struct {
	function    *debugbuild.Function
	instruction *llvm.Instruction
	// shownAt, if set, lends its line.
	shownAt *llvm.Instruction
	// sum is set for arithmetic.
	sum sum
}

// Add gives a kernel's plan some checks.
func Add(kernel *debugbuild.Kernel, checks check.Set) *Build {
	b := &Build{kernel: kernel, checks: checks, outlines: map[*debugbuild.Function]*outline{}, cells: newCells()}
	for _, function := range kernel.Functions {
		b.outlines[function] = newOutline(kernel.Module(), function)
	}
	if b.followsMemory() {
		b.findObjects()
		kernel.Hide(exchange, 2*widest)
		// A pass may find that a shadow is not constant after all, which the code before it has relied on.
		for b.edit(); b.cells.takeSurprise(); {
			b.edit()
		}
		b.cells.place(kernel.Functions[0])
		kernel.LayOut()
	}
	kernel.Additions = b.edit()
	return b
}

func (b *Build) followsMemory() bool { return b.checks.Has(check.Default) }

func (b *Build) edit() debugbuild.Additions {
	b.checkpoints, b.support = nil, newSupport()
	edits := map[*llvm.Instruction]debugbuild.Edit{}
	for _, function := range b.kernel.Functions {
		b.newEditor(function, edits).editFunction()
	}
	return debugbuild.Additions{
		Edits:        edits,
		Declarations: slices.Sorted(maps.Keys(b.support.declarations)),
		Definitions:  slices.Sorted(maps.Keys(b.support.definitions)),
	}
}

// SiteOf gives nil for a number that is no checkpoint's.
func (b *Build) SiteOf(number int) *debugbuild.Site {
	if number < 1 || number > len(b.checkpoints) {
		return nil
	}
	point := b.checkpoints[number-1]
	site := b.kernel.SiteAt(point.function, point.instruction)
	if point.shownAt != nil {
		shown := b.kernel.SiteAt(point.function, point.shownAt)
		site.File, site.Line = shown.File, shown.Line
	}
	return site
}
