package symbols

import (
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// A JIT compiler announces each object through the GDB JIT interface: it links an entry into a
// descriptor, then calls an empty function. Each copy of LLVM in the process has its own pair.

const (
	jitRegister  = 1
	maxJITObject = 1 << 30
)

var jitSymbols = []string{"__jit_debug_register_code", "__jit_debug_descriptor"}

func (x *Index) watchJIT(module *Module) {
	if name := strings.ToLower(filepath.Base(module.Path)); !strings.Contains(name, "llvm") && !strings.HasPrefix(name, "libintelocl") {
		return
	}
	found := module.Lookup(jitSymbols...)
	if !slices.Contains(found, 0) {
		x.descriptors = append(x.descriptors, found[1])
		x.hooks[found[0]] = func() Change { return x.readJITEvent(found[1]) }
	}
}

// HidesJITInterface reports whether a library with its own copy of LLVM has been stripped of that interface's symbols.
func (m *Module) HidesJITInterface() bool {
	if m.file.SectionByType(elf.SHT_SYMTAB) != nil {
		return false
	}
	needed, _ := m.file.ImportedLibraries() // if they cannot be read, the symbols decide
	sharesLLVM := slices.ContainsFunc(needed, func(name string) bool { return strings.HasPrefix(name, "libLLVM") })
	return !sharesLLVM && slices.Contains(m.Lookup(jitSymbols...), 0)
}

func (x *Index) readJITEvent(descriptor uint64) (change Change) {
	header, err := types.ReadWords(x.mem, descriptor, 2) // version and action, then the entry
	if err != nil {
		return change
	}
	entry := uint64(header[1])
	if module := x.jitObjects[entry]; module != nil {
		change.Removed = append(change.Removed, module)
		delete(x.jitObjects, entry)
	}
	if header[0]>>32 == jitRegister {
		change.Added = x.loadJITObject(entry)
	}
	return change
}

// loadJITObject gives one module, or none.
func (x *Index) loadJITObject(entry uint64) []*Module {
	words, err := types.ReadWords(x.mem, entry, 4) // next, previous, the object, its size
	if err != nil || uint64(words[3]) > maxJITObject {
		return nil
	}
	file, err := x.elfInMemory(uint64(words[2]), uint64(words[3]))
	if err != nil {
		return nil
	}
	x.jitObjects[entry] = newJITModule(file)
	return []*Module{x.jitObjects[entry]}
}

func (x *Index) registeredObjects() (modules []*Module) {
	const firstEntry = 16
	seen := map[uint64]bool{0: true}
	for _, descriptor := range x.descriptors {
		for entry, _ := types.ReadUint(x.mem, descriptor+firstEntry, 8); !seen[entry]; entry, _ = types.ReadUint(x.mem, entry, 8) {
			seen[entry], modules = true, append(modules, x.loadJITObject(entry)...)
		}
	}
	return modules
}

// newJITModule takes a relocatable object whose section headers hold load addresses. The object
// stays in the process; only its debug information is copied, to be at hand while the process runs.
func newJITModule(file *elf.File) *Module {
	m := newModule(file, 0)
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 && section.Addr != 0 && section.Size > 0 {
			m.code = append(m.code, Range{section.Addr, section.Addr + section.Size})
		}
	}
	debug := loadDebug(m.relocated, 0)
	m.debug = func() *Debug { return debug }
	return m
}

// relocated gives a debug section with its relocations applied. Package debug/elf would apply them
// without the load addresses.
func (m *Module) relocated(name string) []byte {
	data := m.section(name)
	relocations := m.section(".rela" + name)
	if relocations == nil {
		return data
	}
	table, _ := m.symbolTable()
	symbols, order := sectionData(table), binary.LittleEndian
	const relocationSize = 24
	for ; len(relocations) >= relocationSize; relocations = relocations[relocationSize:] {
		offset, info, addend := order.Uint64(relocations), order.Uint64(relocations[8:]), order.Uint64(relocations[16:])
		at, size := uint64(elf.R_SYM64(info))*elf.Sym64Size, absoluteRelocationSize(elf.R_TYPE64(info))
		if at+elf.Sym64Size > uint64(len(symbols)) || offset > uint64(len(data)) {
			return nil
		}
		value := m.address(decodeSymbol(symbols[at:])) + addend
		copy(data[offset:], order.AppendUint64(nil, value)[:size])
	}
	return data
}
