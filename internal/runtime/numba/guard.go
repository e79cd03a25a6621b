package numba

import (
	"cmp"
	"slices"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/condition"
)

// Guard implements engine.Guarder.
func (c *code) Guard(site uint64, conditions []string) (engine.Guard, bool) {
	return c.guard(site, conditions, 0)
}

var _ engine.CountingGuarder = (*code)(nil)

// CountingGuard implements engine.CountingGuarder.
func (c *code) CountingGuard(site uint64, condition string, counter uint64) (engine.Guard, bool) {
	return c.guard(site, []string{cmp.Or(condition, "1")}, counter)
}

func (c *code) guard(site uint64, conditions []string, counter uint64) (engine.Guard, bool) {
	f := c.functionAt(site)
	if f == nil {
		return engine.Guard{}, false
	}
	i := slices.IndexFunc(f.markers, func(m marker) bool { return m.addr == site && m.isLine() && m.record != nil })
	if i < 0 {
		return engine.Guard{}, false
	}
	filter, ok := condition.Compile(condition.Site{
		Record: *f.markers[i].record, Scratch: f.record.Scratch, ScratchWords: scratchWords, Trap: site, Skip: site + markerLength,
		Counter: counter,
		Lookup:  func(name string) (condition.Variable, bool) { return f.record.resolve(f.markers[i].scope, name) },
	}, conditions)
	return engine.Guard{From: site - uint64(len(patchPoint)), Code: filter}, ok
}

// resolve finds, before the code runs, what a name means in activation.scopes. Where that depends on
// the call, it picks a variable that is either the right one or unbound, or else gives no versions.
func (r *record) resolve(own *scope, name string) (condition.Variable, bool) {
	found := r.candidates(own, name)
	if outer := r.Parent; outer != nil && outer.scope(own.Number) != nil && !own.assigns(name) {
		found = outer.candidates(outer.scope(own.Number), name)
		for i := range found {
			found[i].Pointer = 8 * parentWord
		}
	}
	if found == nil && slices.Contains(own.Free, name) {
		for _, other := range r.Scopes {
			if slices.Contains(own.Enclosing, other.Number) && other.assigns(name) {
				found = append(found, r.candidates(other, name)...)
			}
		}
		if found == nil { // perhaps a cell that is frozen in a caller
			return condition.Variable{}, true
		}
	}
	if len(found) != 1 {
		return condition.Variable{}, found != nil
	}
	return found[0], true
}

func (s *scope) assigns(name string) bool {
	return slices.ContainsFunc(s.Variables, func(v variable) bool { return v.Name == name })
}

// candidates has several where a comprehension's variable hides the function's.
func (r *record) candidates(s *scope, name string) (found []condition.Variable) {
	for _, v := range s.Variables {
		if v.Name == name {
			found = append(found, condition.Variable{State: v.State, Versions: r.versions(v)})
		}
	}
	for _, global := range s.Frozen {
		if global.Name == name {
			found = append(found, condition.Variable{Versions: []condition.Version{{Offset: global.Offset, Type: r.Types.Type(global.Type)}}})
		}
	}
	return found
}

// versions groups the states that differ only in whether they can be set.
func (r *record) versions(v variable) (versions []condition.Version) {
	var places []place
	for i, state := range v.States {
		at := slices.Index(places, state.place)
		if at < 0 {
			at, places = len(places), append(places, state.place)
			versions = append(versions, condition.Version{Offset: state.Offset, Type: r.Types.Type(state.Type)})
		}
		versions[at].States = slices.Insert(versions[at].States, 0, int32(i+1))
	}
	return versions
}
