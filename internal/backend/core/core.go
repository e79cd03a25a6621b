// Package core presents a core dump as a process that has stopped for good.
//
// Delve reads cores too, but where one lacks a page it may give wrong bytes from the executable.
package core

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

type process struct {
	backend.Refusal
	file *os.File
	notes
	dumped, mapped []segment
	files          map[string]*os.File // nil for one that cannot be trusted
	image          backend.Image
	shown          bool
}

// Open reads a core's headers. Relative paths in it are taken from a directory.
func Open(path, dir string) (backend.Process, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the core file %s does not exist, or is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &process{Refusal: backend.Refusal{Reason: errors.New("a core file cannot be run or changed")}, file: file, files: map[string]*os.File{}}
	if err := p.load(dir); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), p.Close())
	}
	return p, nil
}

func (p *process) load(dir string) error {
	headers, err := programHeaders(p.file)
	if err != nil {
		return err
	}
	for _, header := range headers {
		if elf.ProgType(header.Type) == elf.PT_LOAD && header.Filesz > 0 {
			p.dumped = append(p.dumped, segment{header.Vaddr, header.Filesz, header.Off, p.file})
		} else if elf.ProgType(header.Type) == elf.PT_NOTE {
			if err := p.read(p.file, header); err != nil {
				return err
			}
		}
	}
	if len(p.threads) == 0 {
		return errors.New("the core has no threads")
	}
	sortSegments(p.dumped)
	p.image.Dir, p.image.Auxv = dir, p.auxv
	for _, m := range p.mappings {
		if file := p.trustedFile(m); file != nil {
			p.mapped = append(p.mapped, segment{m.start, m.end - m.start, m.offset, file})
		}
		if entry := p.auxv[procfs.AuxEntry]; m.start <= entry && entry < m.end {
			p.image.Path, p.image.File = m.path, m.path
		}
	}
	sortSegments(p.mapped)
	if p.files[p.image.Path] == nil {
		return fmt.Errorf("the executable that dumped it, %s, is gone or has changed", p.image.Path)
	}
	return nil
}

func (p *process) PID() int                      { return p.pid }
func (p *process) Threads() []int                { return slices.Sorted(maps.Keys(p.threads)) }
func (p *process) Image() (backend.Image, error) { return p.image, nil }

// Continue gives the stop that the core holds, and then the end.
func (p *process) Continue() (backend.Stop, error) {
	switch {
	case p.shown && p.fault.Signal != 0:
		return backend.Stop{}, backend.KilledBy(p.fault.Signal)
	case p.shown:
		return backend.Stop{}, &backend.Exit{}
	}
	p.shown = true
	stop := backend.Stop{NewImage: true}
	if p.fault.Signal != 0 {
		stop.Hits = []backend.Hit{{Thread: p.first, Fault: &p.fault}}
	}
	return stop, nil
}

func (p *process) Registers(thread int) (backend.Registers, error) {
	registers, ok := p.threads[thread]
	if !ok {
		return registers, fmt.Errorf("no thread %d", thread)
	}
	return registers, nil
}

// Nothing runs, so a trap needs no more than this.
func (*process) SetTrap(uint64) error   { return nil }
func (*process) ClearTrap(uint64) error { return nil }

func (p *process) Detach() error { return p.Close() }

func (p *process) Close() error {
	for _, file := range p.files {
		_ = file.Close() // it was only read, or is nil
	}
	return p.file.Close()
}
