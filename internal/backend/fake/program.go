// Package fake is a backend for tests. Its programs are Go functions, which say where each of their
// instructions lies, and its threads take one instruction each in turn, so every run is the same.
//
// It writes real ELF files, keeps real stacks and lists its libraries as the loader does, so that
// package symbols works on it unchanged.
package fake

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Function is some code. What it does before its first Line is its first instruction.
type Function func(*Thread)

// Functions are one module's, by name. No two modules may share a name.
type Functions map[string]Function

// Program is the source of an Executable.
type Program struct {
	// Functions must have one named "main".
	Functions Functions
	// Libraries come and go with Thread.Load and Unload.
	Libraries map[string]Functions
	// Globals are words that begin as 0, one after another.
	Globals []string
}

// The layout of a process.
const (
	dataAddr   = 0x1_0000 // globals, and then the loader's
	loaderAddr = 0x1_8000
	dataSize   = 0x1_0000
	moduleSize = 0x10_0000 // the first begins there too
	arenaAddr  = 0x1000_0000
	stacksAddr = 0x7000_0000
	stackSize  = 0x4000

	functionSize = 0x1000
	lineSize     = 16
	wordSize     = 8
)

// ReturnLine is where each function's return instruction lies. Its own lines come before.
const ReturnLine = functionSize/lineSize - 1

// loaderHook is the function that is called after each change to the list of libraries.
const loaderHook = "(loader)"

// Executable is a program whose files have been written.
type Executable struct {
	symbols   map[string]uint64
	functions map[uint64]function // by address
	main      module
	libraries map[string]module
}

type function struct {
	name string
	body Function
}

type module struct {
	path        string
	start, size uint64
}

// Build writes a program's files in a folder.
func Build(dir string, program Program) (*Executable, error) {
	e := &Executable{symbols: map[string]uint64{}, functions: map[uint64]function{}, libraries: map[string]module{}}
	for i, name := range program.Globals {
		e.symbols[name] = dataAddr + uint64(i)*wordSize
	}
	own := maps.Clone(program.Functions)
	own[loaderHook] = func(*Thread) {}
	e.main = e.place(filepath.Join(dir, "main"), moduleSize, own)
	for i, name := range slices.Sorted(maps.Keys(program.Libraries)) {
		e.libraries[name] = e.place(filepath.Join(dir, name), uint64(i+2)*moduleSize, program.Libraries[name])
	}
	for _, m := range append(slices.Collect(maps.Values(e.libraries)), e.main) {
		if err := os.WriteFile(m.path, elfFile(m), 0o700); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *Executable) place(path string, start uint64, functions Functions) module {
	for i, name := range slices.Sorted(maps.Keys(functions)) {
		addr := start + uint64(i)*functionSize
		e.symbols[name] = addr
		e.functions[addr] = function{name, functions[name]}
	}
	return module{path, start, uint64(len(functions)) * functionSize}
}

// Symbols gives the addresses of the functions and globals.
func (e *Executable) Symbols() map[string]uint64 { return maps.Clone(e.symbols) }

// Address gives a line's first instruction. Line 0 is the function's entry.
func (e *Executable) Address(function string, line int) uint64 {
	return e.symbols[function] + uint64(line)*lineSize
}

// Position is the reverse of Address, for any address in the line. The function is "" outside them all.
func (e *Executable) Position(addr uint64) (function string, line int) {
	return e.functions[addr-addr%functionSize].name, int(addr % functionSize / lineSize)
}

func (e *Executable) bodyAt(addr uint64) Function { return e.functions[addr].body }

func (e *Executable) symbol(name string) uint64 {
	addr, ok := e.symbols[name]
	if !ok {
		panic("the fake program has nothing named " + name)
	}
	return addr
}

func (e *Executable) mainModule() module { return e.main }

func (e *Executable) library(name string) module { return e.libraries[name] }
