package symbols

import (
	"cmp"
	"debug/elf"
	"io"
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/types"
)

// The dynamic loader lists its libraries from a struct r_debug (link.h), and calls a function named
// there around each change.

// linkEntry identifies a loaded library. The loader may reuse an entry's memory for another.
type linkEntry struct{ bias, name, dynamic uint64 }

const maxLibraries = 1 << 16

// loaderPhase is r_debug's r_state.
type loaderPhase int32

const (
	consistent loaderPhase = iota
	adding
	deleting
)

// memoryReader presents the process's memory as a file.
type memoryReader struct{ mem types.Memory }

func (r memoryReader) ReadAt(buf []byte, addr int64) (int, error) {
	if err := r.mem.ReadMemory(buf, uint64(addr)); err != nil {
		return 0, err
	}
	return len(buf), nil
}

func (x *Index) elfInMemory(addr, size uint64) (*elf.File, error) {
	return elf.NewFile(io.NewSectionReader(memoryReader{x.mem}, int64(addr), int64(size)))
}

func (x *Index) loadImage() (Change, error) {
	auxv := x.image.Auxv
	file, handle, err := openELF(x.image.File)
	if err != nil {
		return Change{}, err
	}
	executable := newModule(file, auxv[procfs.AuxEntry]-file.Entry)
	executable.closer = handle
	executable.Path = x.image.Path
	change := Change{Added: []*Module{executable}}

	const vdsoSize = 1 << 20 // more than enough
	if vdso, err := x.elfInMemory(auxv[procfs.AuxVDSO], vdsoSize); err == nil {
		change.Added = append(change.Added, newModule(vdso, auxv[procfs.AuxVDSO]))
	}
	if debug := x.loaderState(executable); debug != 0 {
		const hookOffset = 16
		hook, err := types.ReadUint(x.mem, debug+hookOffset, 8)
		if err != nil {
			return change, err
		}
		x.hooks[hook] = func() Change { return x.rereadLibraries(debug) }
		change.Added = append(change.Added, x.rereadLibraries(debug).Added...)
	}
	return change, nil
}

// loaderState finds r_debug through the executable's DT_DEBUG entry. A static executable has none.
func (x *Index) loaderState(executable *Module) uint64 {
	for _, segment := range executable.file.Progs {
		if segment.Type != elf.PT_DYNAMIC {
			continue
		}
		words, _ := types.ReadWords(x.mem, executable.bias+segment.Vaddr, int(min(segment.Filesz/8, 1<<16)))
		for ; len(words) >= 2; words = words[2:] {
			if elf.DynTag(words[0]) == elf.DT_DEBUG {
				return uint64(words[1])
			}
		}
	}
	return 0
}

func (x *Index) rereadLibraries(debug uint64) (change Change) {
	state, err := types.ReadWords(x.mem, debug, 4) // version, first entry, hook, state
	if err != nil {
		return change
	}
	before := x.loaderPhase
	x.loaderPhase = loaderPhase(state[3])
	if x.loaderPhase == deleting {
		x.lastLink = 0
	}
	if x.loaderPhase != consistent {
		return change
	}
	// New libraries come at the list's end. To read it all each time would cost the square of their number.
	next, hasOnlyGrown := uint64(state[1]), before == adding && x.lastLink != 0
	if hasOnlyGrown {
		next = x.lastLink
	}
	mem := types.NewCache(x.mem)
	present := map[linkEntry]bool{}
	for count := 0; next != 0 && count < maxLibraries; count++ {
		words, err := types.ReadWords(mem, next, 4)
		if err != nil {
			x.lastLink = 0
			return change
		}
		x.lastLink = next
		entry := linkEntry{uint64(words[0]), uint64(words[1]), uint64(words[2])}
		next, present[entry] = uint64(words[3]), true
		if _, known := x.libraries[entry]; known {
			continue
		}
		if x.libraries[entry] = x.openLibrary(mem, entry); x.libraries[entry] != nil {
			change.Added = append(change.Added, x.libraries[entry])
		}
	}
	for entry, module := range x.libraries {
		if !hasOnlyGrown && !present[entry] {
			delete(x.libraries, entry)
			if module != nil {
				change.Removed = append(change.Removed, module)
			}
		}
	}
	slices.SortFunc(change.Removed, func(a, b *Module) int { return cmp.Compare(a.bias, b.bias) })
	return change
}

// openLibrary gives nil for an entry with no file, such as the executable's own or the vDSO's.
func (x *Index) openLibrary(mem types.Memory, entry linkEntry) *Module {
	const longestPath = 4096
	var name []byte
	for len(name) < longestPath {
		next, err := types.ReadUint(mem, entry.name+uint64(len(name)), 1)
		if err != nil || next == 0 {
			break
		}
		name = append(name, byte(next))
	}
	path := string(name)
	if path == "" {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = x.image.Dir + "/" + path
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil || slices.Contains(x.image.Stale, path) {
		return nil
	}
	file, handle, err := openELF(path)
	if err != nil {
		return nil
	}
	module := newModule(file, entry.bias)
	module.Path, module.closer = path, handle
	return module
}
