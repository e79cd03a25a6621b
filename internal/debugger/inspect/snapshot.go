package inspect

import (
	"errors"
	"sync"

	"github.com/dap-numba/dap-numba/types"
)

// The limits on what a snapshot keeps.
const (
	mostKeptValues = 2000
	mostKeptBytes  = 16 << 20
	pageSize       = 4096
)

// Snapshot gives a value that stays true after the program has moved on, and perhaps freed it. It keeps the first
// part of a large one, and the rest is unavailable.
func Snapshot(mem types.Memory, read func(types.Memory) types.Value) types.Value {
	kept := &keptMemory{live: mem, pages: map[uint64][]byte{}}
	values := []types.Value{read(kept)}
	types.Summary(values[0], types.Style{})
	for i := 0; i < len(values); i++ {
		if numbers, ok := types.NumbersOf(values[i]); ok {
			start, end, _ := types.SpanOf(values[i])
			kept.keep(start, end)
			if len(numbers.Shape) > 0 && end > start {
				continue
			}
		}
		if items, ok := values[i].(types.Sequence); ok {
			for n := int64(0); n < items.Len() && len(values) < mostKeptValues; n++ {
				values = append(values, items.Item(n))
			}
		} else if whole, ok := values[i].(types.Composite); ok && len(values) < mostKeptValues {
			for _, field := range whole.Fields() {
				values = append(values, field.Value)
			}
		}
	}
	kept.live = nil
	return values[0]
}

// keptMemory remembers the pages that are read while it is live.
type keptMemory struct {
	live  types.Memory
	mu    sync.Mutex
	pages map[uint64][]byte
}

func (m *keptMemory) keep(start, end uint64) {
	for addr := start; addr < end && len(m.pages)*pageSize < mostKeptBytes && m.page(addr) != nil; {
		addr += pageSize - addr%pageSize
	}
}

// page gives the bytes from an address to the end of its page, or nil.
func (m *keptMemory) page(addr uint64) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	start := addr - addr%pageSize
	if m.pages[start] == nil {
		data := make([]byte, pageSize)
		if m.live == nil || m.live.ReadMemory(data, start) != nil {
			return nil
		}
		m.pages[start] = data
	}
	return m.pages[start][addr-start:]
}

func (m *keptMemory) ReadMemory(buf []byte, addr uint64) error {
	for len(buf) > 0 {
		n := copy(buf, m.page(addr))
		if n == 0 {
			return errors.New("only the first part of a large result is kept: step on, and look where it is stored")
		}
		buf, addr = buf[n:], addr+uint64(n)
	}
	return nil
}
