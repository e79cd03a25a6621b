package forked

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

const (
	pageSize = 4096
	// A chunk is compared at once. Up to that size, it is quicker to compare than to ask which pages were written.
	chunkSize = 256 << 10
)

// differences finds where some memory of a copy is not the program's. It reads only the pages that may be.
func (p *process) differences(ctx context.Context, program types.Memory, within span) (found []symbols.Range, err error) {
	size := min(chunkSize, within.End-within.Start)
	ours, theirs := make([]byte, size), make([]byte, size)
	for _, suspect := range p.unsharedIn(within) {
		for start := suspect.Start; start < suspect.End && ctx.Err() == nil; start += chunkSize {
			length := min(chunkSize, suspect.End-start)
			if err := p.ReadMemory(ours[:length], start); err != nil {
				return nil, err
			}
			if err := program.ReadMemory(theirs[:length], start); err != nil {
				return nil, err
			}
			if bytes.Equal(ours[:length], theirs[:length]) {
				continue
			}
			first, end := uint64(0), length
			for ours[first] == theirs[first] {
				first++
			}
			for ours[end-1] == theirs[end-1] {
				end--
			}
			found = append(found, symbols.Range{Start: start + first, End: start + end})
		}
	}
	return found, ctx.Err()
}

// unsharedIn gives the parts whose pages the copy has to itself, as it does once either side has written them.
func (p *process) unsharedIn(within span) (parts []symbols.Range) {
	// The bits are in the kernel's admin-guide/mm/pagemap.
	const exclusive, ofFile, swapped = 1 << 56, 1 << 61, 1 << 62
	whole := []symbols.Range{{Start: within.Start, End: within.End}}
	if within.End-within.Start <= chunkSize {
		return whole
	}
	pagemap, err := os.Open(fmt.Sprintf("/proc/%d/pagemap", p.pid))
	if err != nil {
		return whole
	}
	defer func() { _ = pagemap.Close() }() // it was only read
	buffer := make([]byte, chunkSize)
	for page, last := within.Start/pageSize, (within.End-1)/pageSize; page <= last; {
		entries := buffer[:min(chunkSize, 8*(last-page+1))]
		if _, err := pagemap.ReadAt(entries, int64(8*page)); err != nil {
			return whole
		}
		for ; len(entries) > 0; entries, page = entries[8:], page+1 {
			entry := binary.LittleEndian.Uint64(entries)
			if entry&(exclusive|ofFile) != exclusive && entry&swapped == 0 {
				continue
			}
			part := symbols.Range{Start: max(page*pageSize, within.Start), End: min((page+1)*pageSize, within.End)}
			if previous := len(parts) - 1; previous >= 0 && parts[previous].End == part.Start {
				parts[previous].End = part.End
			} else {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// transfer copies some ranges from one side to the other.
func transfer(ranges []symbols.Range, from types.Memory, write func(data []byte, addr uint64) error) error {
	for _, part := range ranges {
		data := make([]byte, part.End-part.Start)
		if err := from.ReadMemory(data, part.Start); err != nil {
			return err
		}
		if err := write(data, part.Start); err != nil {
			return err
		}
	}
	return nil
}

// agrees compares many small ranges.
func (p *process) agrees(program types.Memory, ranges []symbols.Range) bool {
	cached := types.NewCache(p)
	for _, part := range ranges {
		ours, theirs := make([]byte, part.End-part.Start), make([]byte, part.End-part.Start)
		if cached.ReadMemory(ours, part.Start) != nil || program.ReadMemory(theirs, part.Start) != nil || !bytes.Equal(ours, theirs) {
			return false
		}
	}
	return true
}
