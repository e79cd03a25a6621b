package core

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/dap-numba/dap-numba/internal/regularfile"
)

// segment is some addresses whose bytes lie in a file.
type segment struct {
	addr, size, offset uint64
	file               *os.File
}

func sortSegments(segments []segment) {
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.addr, b.addr) })
}

// readFrom reads as much as the segment around an address holds.
func readFrom(segments []segment, buf []byte, addr uint64) (n int, found bool) {
	i := sort.Search(len(segments), func(i int) bool { return segments[i].addr > addr }) - 1
	if i < 0 || addr-segments[i].addr >= segments[i].size {
		return 0, false
	}
	s := segments[i]
	n, _ = s.file.ReadAt(buf[:min(uint64(len(buf)), s.size-(addr-s.addr))], int64(s.offset+addr-s.addr)) // the core may be cut short
	return n, true
}

func (p *process) ReadMemory(buf []byte, addr uint64) error {
	for len(buf) > 0 {
		n, dumped := readFrom(p.dumped, buf, addr)
		if !dumped { // a page at a time, since the next may be in the core
			n, _ = readFrom(p.mapped, buf[:min(uint64(len(buf)), pageSize-addr%pageSize)], addr)
		}
		if n == 0 {
			return fmt.Errorf("the core lacks the memory at %#x", addr)
		}
		buf, addr = buf[n:], addr+uint64(n)
	}
	return nil
}

const pageSize = 4096

// trustedFile opens an executable or a library, if its first page, which holds its build id, is as the
// core has it. A mapped data file may have changed in any way.
func (p *process) trustedFile(m mapping) *os.File {
	if file, known := p.files[m.path]; known || m.offset != 0 {
		return file
	}
	p.files[m.path] = nil
	dumped, current := make([]byte, pageSize), make([]byte, pageSize)
	if n, _ := readFrom(p.dumped, dumped, m.start); n < pageSize || !bytes.HasPrefix(dumped, []byte(elf.ELFMAG)) {
		return nil
	}
	file, _, err := regularfile.Open(m.path)
	if err == nil {
		if n, _ := file.ReadAt(current, 0); n > 0 && bytes.Equal(current[:n], dumped[:n]) {
			p.files[m.path] = file
			return file
		}
		_ = file.Close()
	}
	p.image.Stale = append(p.image.Stale, strings.TrimSuffix(m.path, " (deleted)"))
	return nil
}
