package symbols

import (
	"bufio"
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"sort"

	"github.com/ianlancetaylor/demangle"
)

// The symbol table is read here, and not by debug/elf, which makes a string of every name: LLVM has
// over a hundred thousand.

type symbol struct {
	addr, size uint64
	name       uint32 // an offset in the string table
}

// symbolTable prefers the full table to the dynamic one that stripping leaves.
func (m *Module) symbolTable() (symbols, names *elf.Section) {
	symbols = cmp.Or(m.file.SectionByType(elf.SHT_SYMTAB), m.file.SectionByType(elf.SHT_DYNSYM))
	if symbols == nil || int(symbols.Link) >= len(m.file.Sections) {
		return nil, nil
	}
	return symbols, m.file.Sections[symbols.Link]
}

func decodeSymbol(entry []byte) elf.Sym64 {
	order := binary.LittleEndian
	return elf.Sym64{
		Name: order.Uint32(entry), Info: entry[4], Shndx: order.Uint16(entry[6:]),
		Value: order.Uint64(entry[8:]), Size: order.Uint64(entry[16:]),
	}
}

// address places a symbol. In a JIT object, values are relative to their sections.
func (m *Module) address(entry elf.Sym64) uint64 {
	if m.file.Type == elf.ET_REL && int(entry.Shndx) < len(m.file.Sections) {
		if section := m.file.Sections[entry.Shndx]; section.Flags&elf.SHF_ALLOC != 0 {
			return section.Addr + entry.Value
		}
	}
	return m.bias + entry.Value
}

func (m *Module) definedSymbols() iter.Seq[elf.Sym64] {
	return func(yield func(elf.Sym64) bool) {
		table, _ := m.symbolTable()
		for chunk := range slices.Chunk(sectionData(table), elf.Sym64Size) {
			if len(chunk) < elf.Sym64Size {
				return
			}
			if entry := decodeSymbol(chunk); entry.Shndx != uint16(elf.SHN_UNDEF) && !yield(entry) {
				return
			}
		}
	}
}

// Lookup gives the addresses of symbols, in the order asked for; 0 for one that is not defined.
func (m *Module) Lookup(names ...string) []uint64 {
	addrs := make([]uint64, len(names))
	_, stringTable := m.symbolTable()
	if stringTable == nil {
		return addrs
	}
	wanted := map[uint32]int{}
	scanner := bufio.NewScanner(stringTable.Open())
	scanner.Buffer(make([]byte, 64<<10), 16<<20)
	scanner.Split(splitAtZero)
	for end := 0; scanner.Scan(); end++ {
		end += len(scanner.Bytes())
		for i, name := range names {
			// A name may share the tail of a longer one.
			if bytes.HasSuffix(scanner.Bytes(), []byte(name)) {
				wanted[uint32(end-len(name))] = i
			}
		}
	}
	for entry := range m.definedSymbols() {
		if i, ok := wanted[entry.Name]; ok {
			addrs[i] = m.address(entry)
		}
	}
	return addrs
}

func splitAtZero(data []byte, _ bool) (advance int, token []byte, err error) {
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return i + 1, data[:i], nil
	}
	return 0, nil, nil
}

func (m *Module) readFunctions() []symbol {
	var functions []symbol
	for entry := range m.definedSymbols() {
		if elf.ST_TYPE(entry.Info) == elf.STT_FUNC {
			functions = append(functions, symbol{m.address(entry), entry.Size, entry.Name})
		}
	}
	slices.SortStableFunc(functions, func(a, b symbol) int { return cmp.Compare(a.addr, b.addr) })
	return functions
}

func (m *Module) functionAt(addr uint64) (symbol, bool) {
	functions := m.functions()
	i := sort.Search(len(functions), func(i int) bool { return functions[i].addr > addr }) - 1
	if i < 0 || addr-functions[i].addr >= functions[i].size {
		return symbol{}, false
	}
	return functions[i], true
}

// FunctionStart gives the start of the function symbol that covers an address.
func (m *Module) FunctionStart(addr uint64) (uint64, bool) {
	function, ok := m.functionAt(addr)
	return function.addr, ok
}

// FunctionName names the function symbol that covers an address, or gives "".
func (m *Module) FunctionName(addr uint64) string {
	function, ok := m.functionAt(addr)
	if !ok {
		return ""
	}
	_, stringTable := m.symbolTable()
	reader := stringTable.Open()
	if _, err := reader.Seek(int64(function.name), io.SeekStart); err != nil {
		return ""
	}
	name, err := bufio.NewReaderSize(reader, 256).ReadString(0)
	if err != nil {
		return ""
	}
	name = name[:len(name)-1]
	// Numba's names are mangled as in C++, but often with parameters that no demangler accepts.
	if plain, err := demangle.ToString(name, demangle.NoParams, demangle.NoTemplateParams); err == nil {
		return plain
	}
	return name
}
