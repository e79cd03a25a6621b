// Package symbols indexes a process's code: libraries and JIT objects, their DWARF, and the call
// frame information that unwinds a stack.
//
// Nothing is parsed until it is asked for. All addresses are those of the running process.
package symbols

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/dap-numba/dap-numba/internal/regularfile"
)

// Range is the addresses from Start up to End.
type Range struct{ Start, End uint64 }

// Contains reports whether the range holds an address.
func (r Range) Contains(addr uint64) bool { return r.Start <= addr && addr < r.End }

// Module is an executable, a library or a JIT object.
type Module struct {
	// Path is the file with links resolved. It is empty for a module that lies only in memory.
	Path string

	file   *elf.File
	closer io.Closer
	bias   uint64 // what the loader added to the file's addresses
	code   []Range

	debug     func() *Debug
	functions func() []symbol
	frames    *frameTable
}

func newModule(file *elf.File, bias uint64) *Module {
	m := &Module{file: file, bias: bias}
	m.debug = sync.OnceValue(func() *Debug { return loadDebug(m.section, bias) })
	m.functions = sync.OnceValue(m.readFunctions)
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 {
			m.code = append(m.code, Range{bias + segment.Vaddr, bias + segment.Vaddr + segment.Memsz})
		}
	}
	return m
}

// openELF keeps the file open, so that it can still be read after it is deleted or replaced.
func openELF(path string) (*elf.File, *os.File, error) {
	handle, _, err := regularfile.Open(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := elf.NewFile(handle)
	if err != nil {
		_ = handle.Close()
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, handle, nil
}

func (m *Module) close() {
	if m.closer != nil {
		_ = m.closer.Close() // it was only read
	}
}

// section gives a section's bytes, or nil.
func (m *Module) section(name string) []byte { return sectionData(m.file.Section(name)) }

func sectionData(section *elf.Section) []byte {
	if section == nil {
		return nil
	}
	data, err := section.Data()
	if err != nil {
		return nil
	}
	return data
}

// Instructions gives some code as the compiler made it: without traps, and not yet relocated.
func (m *Module) Instructions(code Range) []byte {
	for _, section := range m.file.Sections {
		start := m.bias + section.Addr
		if section.Flags&elf.SHF_EXECINSTR != 0 && start <= code.Start && code.End <= start+section.Size {
			data := make([]byte, code.End-code.Start)
			if _, err := section.ReadAt(data, int64(code.Start-start)); err == nil {
				return data
			}
		}
	}
	return nil
}

// HasDebug reports whether there is debug information, without reading it.
func (m *Module) HasDebug() bool { return m.file.Section(".debug_info") != nil }

// Debug gives the debug information, or nil.
func (m *Module) Debug() *Debug { return m.debug() }

// MayMention is a quick test that spares parsing the debug information. If it is false, no file or
// function there has a name that ends so.
func (m *Module) MayMention(name string) bool {
	const shortestPooled = 4 // GCC writes shorter names in place
	if !m.HasDebug() {
		return false
	}
	return len(name) < shortestPooled || slices.ContainsFunc([]string{".debug_line_str", ".debug_str", ".debug_line"},
		func(section string) bool { return bytes.Contains(m.section(section), append([]byte(name), 0)) })
}
