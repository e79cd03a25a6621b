package opencl

import (
	"context"
	"slices"
	"time"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/checkedbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

// debugBuild is a kernel's debug build, from its plan until it is loaded as a module's code.
type debugBuild struct {
	*debugbuild.Kernel
	builds *builds
	parsed *parsedProgram
	checks *checkedbuild.Build // nil if it has none
	err    error               // why it cannot be compiled

	// These are set once it is compiled.
	library *debugbuild.Library
	id      uint64
	// And these once the program has loaded it.
	module *symbols.Module
	origin uint64 // the address of its work-group function
	byTrap map[uint64]*debugbuild.Site
}

var _ engine.Code = (*debugBuild)(nil)

func (b *debugBuild) compile(task types.Task) error {
	if b.library != nil || b.err != nil {
		return b.err
	}
	var library *debugbuild.Library
	b.err = task.Run("Building "+b.Functions[0].Name, func(ctx context.Context, _ func(float64)) (err error) {
		library, err = b.parsed.compiler.Finish(ctx, b.Kernel)
		if err == nil && b.checks != nil {
			err = b.checks.WriteLedger(library.Path)
		}
		return err
	})
	if b.err == nil {
		b.library = library
		b.id = uint64(time.Now().UnixNano()) // unlike that of any earlier debugger's
		b.builds.compiled = append(b.builds.compiled, b)
	}
	return b.err
}

// pointerParameters says which of the kernel's parameters are pointers.
func (b *debugBuild) pointerParameters() (isPointer []bool) {
	for _, variable := range b.Functions[0].Variables {
		if _, ok := variable.Type.(c.Pointer); ok && variable.Parameter > 0 {
			isPointer = append(isPointer, make([]bool, max(variable.Parameter-len(isPointer), 0))...)
			isPointer[variable.Parameter-1] = true
		}
	}
	return isPointer
}

func (b *debugBuild) answer(mode layer.Mode) layer.Answer {
	return layer.Answer{
		Mode: mode, BuildID: b.id, FixedSize: b.FixedSize, ItemSize: b.ItemSize, HasChecks: b.checks != nil,
		IsPointer: b.pointerParameters(), Library: b.library.Path, Symbol: b.library.Symbol,
	}
}

func (b *debugBuild) load(module *symbols.Module) engine.Code {
	b.module, b.origin, b.byTrap = module, module.Lookup(b.library.Symbol)[0], map[uint64]*debugbuild.Site{}
	for site := range b.library.Stubs {
		b.byTrap[b.trapOf(site)] = site
	}
	return b
}

// trapOf gives 0 for a site that is never reached.
func (b *debugBuild) trapOf(site *debugbuild.Site) uint64 {
	stub, ok := b.library.Stubs[site]
	if !ok {
		return 0
	}
	return b.origin + stub + debugbuild.TrapOffset
}

func (b *debugBuild) trapsOf(sites []*debugbuild.Site) (traps []uint64) {
	for _, site := range b.placed(sites) {
		traps = append(traps, site.Addr)
	}
	return traps
}

func (b *debugBuild) placed(sites []*debugbuild.Site) (placed []engine.Site) {
	for _, site := range sites {
		if trap := b.trapOf(site); trap != 0 {
			file, line := b.userPosition(site.File, site.Line)
			placed = append(placed, engine.Site{Addr: trap, File: file, Line: line})
		}
	}
	return placed
}

func (b *debugBuild) userPosition(file string, line int) (string, int) {
	if i := slices.IndexFunc(b.parsed.sources, func(source *programSource) bool { return source.path == file }); i >= 0 {
		return b.parsed.sources[i].userPosition(file, line)
	}
	return file, line
}

func (b *debugBuild) holdsAny(interest engine.Interest) bool {
	return slices.ContainsFunc(interest.Lines, func(line engine.Site) bool { return b.sitesOfUserLine(line.File, line.Line) != nil }) ||
		slices.ContainsFunc(interest.Functions, func(name string) bool { return b.beginnings(name) != nil })
}

// sitesOfUserLine looks in an included file by its own name, and in each copy of the line.
func (b *debugBuild) sitesOfUserLine(file string, line int) []*debugbuild.Site {
	sites := b.sitesOfLine(file, line)
	for _, source := range b.parsed.sources {
		for _, copied := range source.linesFrom(file, line) {
			for _, site := range b.sitesOfLine(source.path, copied) {
				written, _ := source.userPosition(site.File, site.Line)
				if b.builds.plan.Paths.Real(written) == file && !slices.Contains(sites, site) {
					sites = append(sites, site)
				}
			}
		}
	}
	return sites
}

// sitesOfLine moves down to the next line with code, within a function.
func (b *debugBuild) sitesOfLine(file string, line int) (nearest []*debugbuild.Site) {
	paths := b.builds.plan.Paths
	for _, site := range b.Sites {
		isWithin := site.Line == line || site.File == site.Function.File && site.Function.Line <= line && line < site.Line
		switch {
		case !site.BeginsLine || !isWithin || paths.Real(site.File) != file:
		case nearest == nil || site.Line < nearest[0].Line:
			nearest = []*debugbuild.Site{site}
		case site.Line == nearest[0].Line:
			nearest = append(nearest, site)
		}
	}
	return nearest
}

// beginnings gives those of the functions with a name, or of all.
func (b *debugBuild) beginnings(name string) (sites []*debugbuild.Site) {
	for _, function := range b.Functions {
		if function.First != nil && (name == "" || function.Name == name) {
			sites = append(sites, function.First)
		}
	}
	return sites
}

// Line implements engine.Code.
func (b *debugBuild) Line(file string, line int) []engine.Site {
	return b.placed(b.sitesOfUserLine(file, line))
}

// Function implements engine.Code.
func (b *debugBuild) Function(name string) []engine.Site { return b.placed(b.beginnings(name)) }

// Entries implements engine.Code.
func (b *debugBuild) Entries() []uint64 { return b.trapsOf(b.beginnings("")) }

// Steps implements engine.Code. The kernel's end is among them, where a step is over.
func (b *debugBuild) Steps(addr uint64) []uint64 {
	from := b.byTrap[addr]
	if from == nil {
		return nil
	}
	return b.trapsOf(slices.DeleteFunc(slices.Clone(from.Function.Sites), func(site *debugbuild.Site) bool {
		return site.Kind != debugbuild.LineSite && !b.IsEnd(site)
	}))
}

// Frames implements engine.Code. They come from the Runtime's Recording instead.
func (*debugBuild) Frames(*symbols.Frame, types.Memory) []engine.Frame { return nil }

var _ engine.Locator = (*debugBuild)(nil)

// Locate implements engine.Locator. It knows only the sites' traps.
func (b *debugBuild) Locate(addr uint64) (engine.Site, bool) {
	site := b.byTrap[addr]
	if site == nil {
		return engine.Site{}, false
	}
	return b.placed([]*debugbuild.Site{site})[0], true
}
