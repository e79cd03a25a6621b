package traps

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Guards is the compiled conditions in a process: see target.Guarder.
type Guards struct {
	target *target.Target
	// made holds nil for conditions that cannot be compiled. Code is never freed: a thread may be in it.
	made   map[guardKey]*guard
	active []*guard
}

type guardKey struct {
	site       uint64
	conditions string
	counter    uint64
}

// Filter is what a site's guard tests.
type Filter struct {
	Conditions []string
	// Counter, unless it is 0, is one of the Counters. There is then one condition, which may be "".
	Counter uint64
}

// guard is code that is in the process. It runs only while its jump is too.
type guard struct {
	module    *symbols.Module
	from      uint64
	jump, nop []byte
	code      symbols.Range
}

// NewGuards takes a process with none.
func NewGuards(t *target.Target) *Guards { return &Guards{target: t, made: map[guardKey]*guard{}} }

// Forget is for a new image, which has no guards.
func (g *Guards) Forget() {
	clear(g.made)
	g.active = nil
}

// ForgetModule is for one that has been unloaded. Its addresses may come to hold code that can be guarded.
func (g *Guards) ForgetModule(module *symbols.Module) {
	maps.DeleteFunc(g.made, func(_ guardKey, made *guard) bool { return made == nil || made.module == module })
	g.active = slices.DeleteFunc(g.active, func(active *guard) bool { return active.module == module })
}

// Sync guards each of some sites with its filter, where it can. After an error, a guard that is no
// longer wanted is still there, and may hide its site.
func (g *Guards) Sync(filters map[uint64]Filter) (err error) {
	var wanted, active []*guard
	for _, site := range slices.Sorted(maps.Keys(filters)) {
		if made := g.guardFor(site, filters[site]); made != nil {
			wanted = append(wanted, made)
		}
	}
	for _, old := range g.active {
		if slices.Contains(wanted, old) {
			active = append(active, old)
			continue
		}
		if failure := g.target.Process.Patch(old.nop, old.from); failure != nil {
			err = errors.Join(err, failure)
			active = append(active, old)
		}
	}
	for _, made := range wanted {
		if slices.Contains(active, made) {
			continue
		}
		if g.target.Process.Patch(made.jump, made.from) == nil { // without it, the condition is only slower
			active = slices.DeleteFunc(active, func(old *guard) bool { return old.from == made.from })
			active = append(active, made)
		}
	}
	g.active = active
	return err
}

func (g *Guards) guardFor(site uint64, filter Filter) *guard {
	key := guardKey{site, strings.Join(filter.Conditions, "\x00"), filter.Counter}
	made, tried := g.made[key]
	if tried {
		return made
	}
	module := g.target.Modules.Index().ModuleAt(site)
	guarder, ok := g.target.Modules.Code(module).(target.Guarder)
	if !ok {
		return nil
	}
	compiled, ok := filter.compile(guarder, site)
	if ok {
		made = g.place(module, site, compiled)
	}
	g.made[key] = made
	return made
}

func (f Filter) compile(guarder target.Guarder, site uint64) (target.Guard, bool) {
	if counting, ok := guarder.(target.CountingGuarder); ok && f.Counter != 0 {
		return counting.CountingGuard(site, f.Conditions[0], f.Counter)
	}
	if slices.Contains(f.Conditions, "") {
		return target.Guard{}, false
	}
	return guarder.Guard(site, f.Conditions)
}

// place puts a guard's code in the process, or gives nil.
func (g *Guards) place(module *symbols.Module, site uint64, compiled target.Guard) *guard {
	at, err := g.target.Process.AddCode(site, compiled.Code)
	if err != nil {
		return nil
	}
	jump := jumpInstruction(compiled.From, at)
	nop := module.Instructions(symbols.Range{Start: compiled.From, End: compiled.From + uint64(len(jump))})
	if nop == nil {
		return nil
	}
	code := symbols.Range{Start: at, End: at + uint64(len(compiled.Code(at)))}
	return &guard{module: module, from: compiled.From, jump: jump, nop: nop, code: code}
}

// Leave moves any thread that is in a guard on to code that the user can be shown.
func (g *Guards) Leave() {
	var code []symbols.Range
	for _, made := range g.made {
		if made != nil {
			code = append(code, made.code)
		}
	}
	if code == nil {
		return
	}
	for _, thread := range g.target.Process.Threads() {
		for g.standsIn(thread, code) {
			if g.target.Process.Step(thread) != nil {
				break
			}
		}
	}
}

func (g *Guards) standsIn(thread int, code []symbols.Range) bool {
	registers, err := g.target.Process.Registers(thread)
	return err == nil && slices.ContainsFunc(code, func(r symbols.Range) bool { return r.Contains(registers.PC()) })
}
