package target

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Modules follows the process's code as it comes and goes.
type Modules struct {
	runtimes []Runtime
	index    *symbols.Index // nil until there is an image
	known    []*symbols.Module
	code     map[*symbols.Module]Code
}

func newModules(runtimes []Runtime) *Modules {
	return &Modules{runtimes: runtimes, code: map[*symbols.Module]Code{}}
}

// Index is nil until the first LoadImage.
func (m *Modules) Index() *symbols.Index { return m.index }

// Known gives the modules that have Code, in the order in which they were loaded.
func (m *Modules) Known() []*symbols.Module { return m.known }

// Code is nil for a module that no runtime knows.
func (m *Modules) Code(module *symbols.Module) Code { return m.code[module] }

// AllCode gives the Code of the Known modules.
func (m *Modules) AllCode() iter.Seq[Code] {
	return func(yield func(Code) bool) {
		for _, module := range m.known {
			if !yield(m.code[module]) {
				return
			}
		}
	}
}

// Change is a symbols.Change whose Added modules are only those with Code.
type Change struct {
	symbols.Change
	// Happened is true even if no runtime knows the modules, since they may have brought hooks.
	Happened bool
}

// LoadImage starts afresh with a new executable.
func (m *Modules) LoadImage(process backend.Process, notify func(string)) Change {
	m.Close()
	image, err := process.Image()
	index, change, unreadable := symbols.NewIndex(image, process)
	err = cmp.Or(err, unreadable)
	if err != nil {
		notify(fmt.Sprintf("The program's symbols cannot be read: %v", err))
	}
	for _, path := range image.Stale {
		notify(path + " is gone or has changed, so the stack cannot be followed through it.")
	}
	m.index = index
	for _, watcher := range RuntimesThatAre[Watcher](m.runtimes) {
		watcher.Watch(process)
	}
	change.Removed = slices.Clone(m.known)
	return m.apply(change)
}

// Update takes note of a thread at a trap, which may announce a module.
func (m *Modules) Update(addr uint64) Change { return m.apply(m.index.Update(addr)) }

func (m *Modules) apply(change symbols.Change) Change {
	applied := Change{Happened: len(change.Added)+len(change.Removed) > 0}
	applied.Removed = change.Removed
	for _, module := range change.Removed {
		delete(m.code, module)
	}
	if len(change.Removed) > 0 {
		m.known = slices.DeleteFunc(m.known, func(module *symbols.Module) bool { return m.code[module] == nil })
	}
	for _, module := range change.Added {
		if code := m.load(module); code != nil {
			m.code[module] = code
			m.known = append(m.known, module)
			applied.Added = append(applied.Added, module)
		}
	}
	return applied
}

// load asks the runtimes in order.
func (m *Modules) load(module *symbols.Module) Code {
	for _, runtime := range m.runtimes {
		if code := runtime.Load(module); code != nil {
			return code
		}
	}
	return nil
}

// Close releases the modules' files.
func (m *Modules) Close() {
	if m.index != nil {
		m.index.Close()
		m.index = nil
	}
}
