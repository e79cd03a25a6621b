// Package condition compiles the conditions of breakpoints in Numba code to machine code.
//
// The code is only a filter. It skips the breakpoint's trap when every condition is certainly false.
// It goes to the trap when one is true, and whenever anything is unusual: an unbound variable, an index
// out of range, an overflow, a part of the language that is not compiled. The adapter then evaluates
// the condition as it would without the filter, so the two cannot stop at different passes.
package condition

import (
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
)

// Site is where a filter runs.
type Site struct {
	// Record is where the variables' offsets count from.
	Record Address
	// Scratch is the offset of ScratchWords words that the filter may overwrite.
	Scratch      uint64
	ScratchWords int
	// Lookup fails for a name that is not the program's. A Variable with no Versions cannot be compiled.
	Lookup func(name string) (Variable, bool)
	// The filter ends with a jump to one of these.
	Trap, Skip uint64
	// Counter, unless it is 0, is the address of the number of times that a condition may hold and yet skip the trap.
	Counter uint64
}

// Address is a register, by its number in DWARF, and a distance from it.
type Address struct {
	Register int
	Offset   int32
}

// Variable is a local, or a global that is built into the code.
type Variable struct {
	// Pointer, unless it is 0, is the offset of the address of the record that the variable is in.
	Pointer uint64
	// State, unless it is 0, is the offset of the word that says which version is current.
	State    uint64
	Versions []Version
}

// Version is a variable while it has one type.
type Version struct {
	States []int32
	Offset uint64
	Type   types.Type
}

const (
	// longest keeps compiling quick. No one types more.
	longest = 2000
	// mostCopies bounds the copies of a condition, one for each choice of its variables' types.
	mostCopies = 16
)

// Compile gives a function that makes the filter for its own address, unless it would never skip the trap.
func Compile(site Site, conditions []string) (code func(at uint64) []byte, ok bool) {
	c := &compiler{Site: site, Assembler: x86.New(), chosen: map[string]int{}}
	c.trap = c.Outside(site.Trap)
	skip := c.Outside(site.Skip)
	c.holds = c.trap
	if site.Counter != 0 {
		c.holds = c.Label()
	}
	for i, text := range conditions {
		root, err := syntax.Parse(text)
		if err != nil || len(text) > longest {
			return nil, false
		}
		next := skip
		if i < len(conditions)-1 {
			next = c.Label()
		}
		c.specialise(root, next, 1)
		if !c.IsReached(next) && (site.Counter == 0 || !c.IsReached(c.holds)) {
			return nil, false
		}
		if next != skip {
			c.Place(next)
		}
	}
	if site.Counter != 0 {
		c.Place(c.holds)
		c.integer(x86.Load, first, x86.Constant(site.Counter))
		c.DecreaseShared(pointedTo(first))
		c.JumpIf(x86.Negative, c.trap)
		c.Jump(skip)
	}
	return c.Link, canAddress(site.Record)
}

type compiler struct {
	Site
	*x86.Assembler
	// holds is where to go when a condition is certainly true.
	trap, holds x86.Label
	// chosen has the version of each variable that the code being made is for.
	chosen map[string]int
	// undecided is a variable that was met, has several versions, and is not among the chosen.
	undecided string
}

// specialise emits a condition once for each type that its variables may have.
func (c *compiler) specialise(root syntax.Node, isFalse x86.Label, copies int) {
	c.undecided = ""
	test := c.test(root)
	name := c.undecided
	variable, _ := c.Lookup(name)
	if copies *= len(variable.Versions); name == "" || copies > mostCopies {
		test(c.holds, isFalse, x86.None, 0)
		return
	}
	defer delete(c.chosen, name)
	// The latest comes first: a sum that begins as the integer 0 spends its life as a float.
	for i := len(variable.Versions) - 1; i >= 0; i-- {
		other := c.Label()
		if c.chosen[name] = i; i > 0 { // the last copy also serves where the variable is unbound, if it is not reached
			c.requireState(variable, variable.Versions[i], first, other)
		}
		c.specialise(root, isFalse, copies)
		c.Place(other)
	}
}
