package types

import (
	"encoding/binary"
	"fmt"
	"sync"
)

// Memory is an address space.
type Memory interface {
	// ReadMemory fills the whole buffer or fails.
	ReadMemory(buf []byte, addr uint64) error
}

// ReadUint reads a little-endian integer of up to 8 bytes.
func ReadUint(mem Memory, addr, size uint64) (uint64, error) {
	var word [8]byte
	if size > 8 {
		return 0, fmt.Errorf("integers of %d bytes are not supported", size)
	}
	err := mem.ReadMemory(word[:size], addr)
	return binary.LittleEndian.Uint64(word[:]), err
}

// ReadWords reads consecutive 64-bit integers.
func ReadWords(mem Memory, addr uint64, count int) ([]int64, error) {
	data := make([]byte, 8*count)
	if err := mem.ReadMemory(data, addr); err != nil {
		return nil, err
	}
	words := make([]int64, count)
	for i := range words {
		words[i] = int64(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return words, nil
}

// Bytes is a Memory that holds Data at address Base, and nothing else.
type Bytes struct {
	Base uint64
	Data []byte
}

// ReadMemory implements Memory.
func (b Bytes) ReadMemory(buf []byte, addr uint64) error {
	offset, size := addr-b.Base, uint64(len(b.Data))
	if len(buf) == 0 {
		return nil
	}
	if offset > size || uint64(len(buf)) > size-offset {
		return fmt.Errorf("cannot read memory at %#x", addr)
	}
	copy(buf, b.Data[offset:])
	return nil
}

// Overlay is a Memory in which some bytes stand in front of the rest.
type Overlay struct {
	Top  Bytes
	Rest Memory
}

// ReadMemory implements Memory.
func (o Overlay) ReadMemory(buf []byte, addr uint64) error {
	if addr-o.Top.Base < uint64(len(o.Top.Data)) {
		return o.Top.ReadMemory(buf, addr)
	}
	return o.Rest.ReadMemory(buf, addr)
}

const (
	pageSize       = 4096
	maxCachedPages = 1024
)

// Cache serves small reads from whole pages. It is valid until the program runs, and is safe for
// concurrent use.
type Cache struct {
	mem   Memory
	mu    sync.Mutex
	pages map[uint64]*[pageSize]byte
}

// NewCache makes an empty cache.
func NewCache(mem Memory) *Cache { return &Cache{mem: mem, pages: map[uint64]*[pageSize]byte{}} }

// WriteMemory implements Writer.
func (c *Cache) WriteMemory(data []byte, addr uint64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.pages)
	return Place{c.mem, addr}.Write(data)
}

// ReadMemory implements Memory.
func (c *Cache) ReadMemory(buf []byte, addr uint64) error {
	offset := addr % pageSize
	if offset+uint64(len(buf)) > pageSize {
		return c.mem.ReadMemory(buf, addr)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	page := c.pages[addr-offset]
	if page == nil {
		page = new([pageSize]byte)
		if c.mem.ReadMemory(page[:], addr-offset) != nil {
			return c.mem.ReadMemory(buf, addr)
		}
		if len(c.pages) >= maxCachedPages {
			clear(c.pages)
		}
		c.pages[addr-offset] = page
	}
	copy(buf, page[offset:])
	return nil
}
