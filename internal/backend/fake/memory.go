package fake

import "fmt"

// memory is regions of bytes, by their addresses. No access spans two.
type memory map[uint64][]byte

// at gives some bytes to read or write, or nil.
func (m memory) at(addr uint64, size int) []byte {
	for start, region := range m {
		offset := addr - start
		if offset < uint64(len(region)) && uint64(size) <= uint64(len(region))-offset {
			return region[offset:][:size]
		}
	}
	return nil
}

func (m memory) read(buf []byte, addr uint64) error {
	found := m.at(addr, len(buf))
	if found == nil && len(buf) > 0 {
		return fmt.Errorf("cannot read memory at %#x", addr)
	}
	copy(buf, found)
	return nil
}

func (m memory) write(data []byte, addr uint64) error {
	found := m.at(addr, len(data))
	if found == nil {
		return fmt.Errorf("cannot write memory at %#x", addr)
	}
	copy(found, data)
	return nil
}
