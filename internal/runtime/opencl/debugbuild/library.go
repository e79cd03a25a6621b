package debugbuild

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// Library is a compiled debug build. Its addresses are distances from its work-group function.
type Library struct {
	*Kernel
	Path, Symbol string
	// Stubs has none for a site that the optimiser has found can never be reached.
	Stubs     map[*Site]uint64
	Constants map[*Variable]Data
}

// Data is a constant.
type Data struct {
	Addr  uint64
	Bytes []byte
}

func openLibrary(kernel *Kernel, path, symbol string) (*Library, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	exported, err := file.DynamicSymbols()
	function := slices.IndexFunc(exported, func(candidate elf.Symbol) bool { return candidate.Name == symbol })
	text := file.Section(".text")
	if function < 0 || text == nil {
		return nil, errors.Join(errors.New("PoCL made a library with no work-group function"), err)
	}
	code, err := text.Data()
	if err != nil {
		return nil, err
	}
	library := &Library{Kernel: kernel, Path: path, Symbol: symbol, Stubs: map[*Site]uint64{}, Constants: map[*Variable]Data{}}
	origin := exported[function].Value
	for at := 0; at+stubSize <= len(code); at += 16 {
		site := kernel.SiteNumbered(binary.LittleEndian.Uint32(code[at+stubSize-4:]))
		if site == nil || !bytes.HasPrefix(code[at:], []byte(stubCode+stubSignature)) {
			continue
		}
		stub := text.Addr + uint64(at)
		library.Stubs[site] = stub - origin
		if site != kernel.Functions[0].First {
			continue
		}
		for i, constant := range kernel.staticsIn(Constant) {
			addr := stub + binary.LittleEndian.Uint64(code[at+stubSize+8*i:])
			library.Constants[constant] = Data{addr - origin, contentsAt(file, addr, constant.Size)}
		}
	}
	if len(library.Stubs) == 0 {
		return nil, errors.New("PoCL has dropped the places to stop at")
	}
	return library, nil
}

// contentsAt gives nil for what is not in the file.
func contentsAt(file *elf.File, addr, size uint64) []byte {
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Vaddr <= addr && addr+size <= segment.Vaddr+segment.Filesz {
			data, _ := io.ReadAll(io.NewSectionReader(segment, int64(addr-segment.Vaddr), int64(size))) // what is missing is unavailable
			return data
		}
	}
	return nil
}
