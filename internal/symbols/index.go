package symbols

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// Index follows the modules of one executable image as they come and go.
type Index struct {
	image  backend.Image
	mem    types.Memory
	placed []placement // sorted by address
	// hooks holds the functions that the process calls to announce a change.
	hooks map[uint64]func() Change

	libraries   map[linkEntry]*Module
	jitObjects  map[uint64]*Module // by the address of the registration
	modules     map[*Module]bool
	descriptors []uint64 // of the JIT compilers

	loaderPhase loaderPhase // at the loader's last call of its hook
	lastLink    uint64      // the entry that ends its list, or 0 if that is not known
}

type placement struct {
	Range
	module *Module
}

// Change lists the modules that came and went.
type Change struct{ Added, Removed []*Module }

// NewIndex indexes a process that is stopped with its start-up libraries loaded.
func NewIndex(image backend.Image, mem types.Memory) (*Index, Change, error) {
	x := &Index{
		image: image, mem: mem, hooks: map[uint64]func() Change{},
		libraries: map[linkEntry]*Module{}, jitObjects: map[uint64]*Module{}, modules: map[*Module]bool{},
	}
	change, err := x.loadImage()
	x.apply(change)
	// A process that was running before has compiled code already.
	earlier := Change{Added: x.registeredObjects()}
	x.apply(earlier)
	change.Added = append(change.Added, earlier.Added...)
	return x, change, err
}

// Hooks gives the addresses at which the index needs a trap. Update may add to them.
func (x *Index) Hooks() iter.Seq[uint64] { return maps.Keys(x.hooks) }

// Update takes note of a thread at an address, which need not be a hook.
func (x *Index) Update(addr uint64) Change {
	hook := x.hooks[addr]
	if hook == nil {
		return Change{}
	}
	change := hook()
	x.apply(change)
	return change
}

func (x *Index) apply(change Change) {
	for _, module := range change.Removed {
		maps.DeleteFunc(x.hooks, func(addr uint64, _ func() Change) bool { return x.ModuleAt(addr) == module })
		x.placed = slices.DeleteFunc(x.placed, func(p placement) bool { return p.module == module })
		delete(x.modules, module)
		module.close()
	}
	for _, module := range change.Added {
		x.modules[module] = true
		for _, code := range module.code {
			i, _ := slices.BinarySearchFunc(x.placed, code.Start, func(p placement, addr uint64) int { return cmp.Compare(p.Start, addr) })
			x.placed = slices.Insert(x.placed, i, placement{code, module})
		}
		x.watchJIT(module)
	}
}

// ModuleAt finds the module whose code holds an address, or gives nil.
func (x *Index) ModuleAt(addr uint64) *Module {
	i := sort.Search(len(x.placed), func(i int) bool { return x.placed[i].Start > addr }) - 1
	if i < 0 || !x.placed[i].Contains(addr) {
		return nil
	}
	return x.placed[i].module
}

// Close releases the modules' files.
func (x *Index) Close() {
	for module := range x.modules {
		module.close()
	}
}
