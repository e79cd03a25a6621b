package opencl

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// dwarfKernel is a kernel that its runtime has built with DWARF.
type dwarfKernel struct {
	*native.Code
	source *programSource
	// isWrapper recognises a call, by its name and an address in it, as one that the runtime made.
	isWrapper func(name string, addr uint64) bool
	// locate finds out what a frame is running.
	locate func(machine *symbols.Frame, mem types.Memory) execution
}

var _ engine.Code = (*dwarfKernel)(nil)

// execution is a work-item at a stop.
type execution struct {
	item workItem
	// adjust corrects a call's variables, and may give more scopes.
	adjust native.Adjuster
}

func (k *dwarfKernel) Line(file string, line int) []engine.Site {
	sites := k.Code.Line(file, line) // an included file goes by its own name, as does the copy itself
	for _, copied := range k.source.linesFrom(file, line) {
		for _, site := range k.Code.Line(k.source.path, copied) {
			if site = k.userSite(site); k.source.finder.plan.Paths.Real(site.File) == file {
				sites = append(sites, site)
			}
		}
	}
	return k.withoutWrappers(sites)
}

func (k *dwarfKernel) withoutWrappers(sites []engine.Site) []engine.Site {
	return slices.DeleteFunc(sites, func(site engine.Site) bool {
		return k.isWrapper(k.FunctionAt(site.Addr).Calls(site.Addr)[0].Name, site.Addr)
	})
}

func (k *dwarfKernel) userSite(site engine.Site) engine.Site {
	site.File, site.Line = k.source.userPosition(site.File, site.Line)
	return site
}

func (k *dwarfKernel) Function(name string) []engine.Site {
	sites := k.withoutWrappers(k.Code.Function(name))
	for i, site := range sites {
		sites[i] = k.userSite(site)
	}
	return sites
}

func (k *dwarfKernel) Entries() (entries []uint64) {
	for _, site := range k.withoutWrappers(k.Beginnings(func(string) bool { return true })) {
		entries = append(entries, site.Addr)
	}
	return entries
}

func (k *dwarfKernel) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	running := k.locate(machine, mem)
	frames := k.AdjustedFrames(machine, mem, func(call symbols.Call, locals []native.Local) ([]native.Local, []engine.Scope) {
		locals, more := running.adjust(call, k.inSourceOrder(locals))
		return locals, append([]engine.Scope{running.item.scope()}, more...)
	})
	frames = slices.DeleteFunc(frames, func(frame engine.Frame) bool { return k.isWrapper(frame.Name, machine.Position()) })
	for i := range frames {
		frame := &frames[i]
		frame.Task = running.item.String()
		frame.Last = !k.source.mayReachBarrier(frames[len(frames)-1].File, frames[len(frames)-1].Line)
	}
	for i := range frames {
		frames[i].File, frames[i].Line = k.source.userPosition(frames[i].File, frames[i].Line)
	}
	return frames
}

// inSourceOrder sorts by line and column, since the debug information may not.
func (k *dwarfKernel) inSourceOrder(locals []native.Local) []native.Local {
	columns := map[string]int{}
	for _, local := range locals {
		if at := regexp.MustCompile(`\b` + regexp.QuoteMeta(local.Name) + `\b`).FindStringIndex(k.source.declaration(local.Variable)); at != nil {
			columns[local.Name] = at[0]
		}
	}
	slices.SortStableFunc(locals, func(a, b native.Local) int { return cmp.Or(a.Line-b.Line, columns[a.Name]-columns[b.Name]) })
	return locals
}
