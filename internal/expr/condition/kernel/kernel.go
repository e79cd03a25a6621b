// Package kernel compiles the conditions of breakpoints in OpenCL kernels to machine code.
//
// The code is only a filter. It returns when every condition is certainly false. It goes to the trap
// when one is true, and whenever anything is unusual: a variable that is not set, an index out of range,
// a division by zero, a part of the language that is not compiled. The adapter then evaluates the
// condition itself.
//
// A filter is entered by a jump, as a System V function of the work-item's record, the group's header
// and the three local ids. It reaches the trap with rsp and the callee-saved registers unchanged, and
// writes to nothing but the red zone.
package kernel

import (
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/types"
)

// The 64-bit words of a group's header, by index. Those up to GlobalSizeWord are the first of three, for x, y and z.
const (
	PositionWord      = 0
	FirstGlobalIDWord = 1 // of the group's first work-item
	GroupIDWord       = 4
	LocalSizeWord     = 7
	NumGroupsWord     = 10
	GlobalOffsetWord  = 13
	GlobalSizeWord    = 16
	WorkDimWord       = 19
	ExtentCountWord   = 20
	ExtentsWord       = 21 // the address of a start and an end for each buffer of the launch
	HeaderWords       = 22
)

// Base is what a variable's offset counts from.
type Base int

// The bases.
const (
	Item     Base = iota // the work-item's record
	Group                // the group's header
	Absolute             // nothing: the offset is an address
)

// Variable is where a variable lies.
type Variable struct {
	Base   Base
	Offset uint64
	Type   types.Type
	// State, unless it is 0, is the offset in the work-item's record of a byte that is 1 while the variable is set.
	State uint64
}

// Site is where a filter runs.
type Site struct {
	Trap    uint64
	Program clc.Program
	// Lookup fails for a name that is no variable. One with a nil Type cannot be compiled.
	Lookup func(name string) (Variable, bool)
}

// These keep compiling quick. No one types more.
const (
	mostTokens = 1000
	mostCode   = 32 << 10
)

type compiler struct {
	Site
	*x86.Assembler
	trap x86.Label
}

// Compile gives a function that makes the filter for its own address, unless it would never skip the trap.
func Compile(site Site, conditions []string) (code func(at uint64) []byte, ok bool) {
	c := &compiler{Site: site, Assembler: x86.New()}
	c.trap = c.Label()
	c.enter()
	for _, text := range conditions {
		tree, err := clc.Parse(text, site.Program, c.isVariable)
		if err != nil || tree.Tokens > mostTokens {
			return nil, false
		}
		isFalse := c.Label()
		c.condition(tree.Root)(c.trap, isFalse, isFalse, 0)
		c.Place(isFalse)
	}
	if len(conditions) == 0 || c.IsDead() || c.Len() > mostCode {
		return nil, false
	}
	c.Return()
	c.Place(c.trap)
	c.JumpFar(site.Trap)
	return c.Link, true
}

func (c *compiler) isVariable(name string) bool {
	_, ok := c.Lookup(name)
	return ok
}
