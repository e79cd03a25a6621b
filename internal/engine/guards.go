package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Guarder is Code that can test conditions at native speed, so that a false one costs no trap.
type Guarder interface {
	// Guard gives a filter for a Site's address. It must go on to that address, where the conditions are
	// evaluated as ever, unless every one of them is certainly false.
	Guard(site uint64, conditions []string) (Guard, bool)
}

// Guard is machine code that a jump leads to, just before a site.
type Guard struct {
	// From is the address of a NOP as long as a jump, which every path to the site passes.
	From uint64
	// Code is given its own address, which is within a short jump of the site. Its length must not
	// depend on that. It must not loop.
	Code func(at uint64) []byte
}

type placedGuard struct {
	module    *symbols.Module
	from      uint64
	jump, nop []byte
	code      symbols.Range
}

type guardKey struct {
	site       uint64
	conditions string
}

type guardTable struct {
	// made holds nil for conditions that cannot be compiled. Code is never freed: a thread may be in it.
	made   map[guardKey]*placedGuard
	active map[*placedGuard]bool
}

func (t *guardTable) forget(module *symbols.Module) {
	maps.DeleteFunc(t.made, func(_ guardKey, g *placedGuard) bool { return g == nil || g.module == module })
	maps.DeleteFunc(t.active, func(g *placedGuard, _ bool) bool { return g.module == module })
}

// conditionsOf gives nil unless every breakpoint has one.
func conditionsOf(breakpoints []*Breakpoint) (conditions []string) {
	for _, b := range breakpoints {
		if b.Condition == "" {
			return nil
		}
		conditions = append(conditions, b.Condition)
	}
	return conditions
}

// syncGuards guards each site that only conditional breakpoints need.
func (e *Engine) syncGuards(needed map[uint64]bool) {
	wanted := map[*placedGuard]bool{}
	for site, breakpoints := range e.breakpoints.indexed() {
		if conditions := conditionsOf(breakpoints); conditions != nil && !needed[site] {
			if g := e.guardFor(site, conditions); g != nil {
				wanted[g] = true
			}
		}
	}
	for g := range e.guards.active {
		if wanted[g] {
			continue
		}
		if err := e.process.Patch(g.nop, g.from); err != nil {
			e.noticef("A breakpoint or step may be missed: %v", err)
		}
	}
	for g := range wanted {
		if !e.guards.active[g] {
			_ = e.process.Patch(g.jump, g.from) // without it, the condition is only slower
		}
	}
	e.guards.active = wanted
}

func (e *Engine) guardFor(site uint64, conditions []string) *placedGuard {
	key, module := guardKey{site, strings.Join(conditions, "\x00")}, e.index.ModuleAt(site)
	guarder, ok := e.code[module].(Guarder)
	if made, tried := e.guards.made[key]; tried || !ok {
		return made
	}
	if e.guards.made == nil {
		e.guards.made = map[guardKey]*placedGuard{}
	}
	e.guards.made[key] = nil
	guard, ok := guarder.Guard(site, conditions)
	if !ok {
		return nil
	}
	at, err := e.process.AddCode(site, guard.Code)
	jump := jumpInstruction(guard.From, at)
	nop := module.Instructions(symbols.Range{Start: guard.From, End: guard.From + uint64(len(jump))})
	if err == nil && nop != nil {
		e.guards.made[key] = &placedGuard{module, guard.From, jump, nop, symbols.Range{Start: at, End: at + uint64(len(guard.Code(at)))}}
	}
	return e.guards.made[key]
}

// leaveGuards moves threads on to code that the user can be shown.
func (e *Engine) leaveGuards() {
	guards := slices.DeleteFunc(slices.Collect(maps.Values(e.guards.made)), func(g *placedGuard) bool { return g == nil })
	if len(guards) == 0 {
		return
	}
	for _, thread := range e.process.Threads() {
		for {
			registers, err := e.process.Registers(thread)
			if err != nil || !slices.ContainsFunc(guards, func(g *placedGuard) bool { return g.code.Contains(registers.PC()) }) || e.process.Step(thread) != nil {
				break
			}
		}
	}
}
