package numba

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

const (
	hashSize     = 8
	keysAreFixed = "a key cannot be changed in place"
)

// table is the entries of a hash table. Each begins with a hash, which also says if it is in use.
type table struct {
	mem            types.Memory
	first, stride  uint64
	entries, used  int64
	lowestFreeHash int64 // the hashes from this up to -1 mark entries that are free
	// marks[n] is the position of the item numbered n*markSpacing, as far as a scan has gone.
	marks []int64
}

const markSpacing = 256

func (t *table) check() error {
	if _, ok := ndarray.Product([]int64{t.entries}, int64(t.stride)); !ok || t.used < 0 || t.used > t.entries || t.stride < hashSize {
		return fmt.Errorf("not a valid hash table: %d of %d entries are in use", t.used, t.entries)
	}
	return nil
}

// entry gives the address of the i-th entry in use. Past a free one, it can only be found by counting.
func (t *table) entry(i int64) (uint64, error) {
	if t.used == t.entries {
		return t.first + uint64(i)*t.stride, nil
	}
	var count, position int64
	if known := min(i/markSpacing, int64(len(t.marks))-1); known >= 0 {
		count, position = known*markSpacing, t.marks[known]
	}
	var hash [hashSize]byte
	for ; position < t.entries; position++ {
		addr := t.first + uint64(position)*t.stride
		if err := t.mem.ReadMemory(hash[:], addr); err != nil {
			return 0, err
		}
		if h := int64(binary.LittleEndian.Uint64(hash[:])); t.lowestFreeHash <= h && h < 0 {
			continue
		}
		if count == int64(len(t.marks))*markSpacing {
			t.marks = append(t.marks, position)
		}
		if count == i {
			return addr, nil
		}
		count++
	}
	return 0, errors.New("the hash table has fewer items than it claims")
}

// part reads a key or a value of the i-th item.
func (t *table) part(mem types.Memory, i int64, offset uint64, typ types.Type) types.Value {
	entry, err := t.entry(i)
	if err != nil {
		return types.Unavailablef(typ, "%v", err)
	}
	return typ.At(mem, entry+offset)
}

// typedTableType is numba.typed.Dict or Set: NB_Dict and NB_Set in Numba's cext folder.
type typedTableType struct {
	types.Layout
	key, value types.Type // a set has no value
}

func (t typedTableType) At(mem types.Memory, addr uint64) types.Value {
	const usedWord, keysWord, entriesWord, keySizeWord = 0, 1, 2, 3
	strideWord, headerSize, itemSize := 4, int64(72), roundUp(t.key.Size())
	if t.value != nil {
		strideWord, headerSize, itemSize = 5, 96, itemSize+roundUp(t.value.Size())
	}
	header, err := nativeHeader(mem, addr, 2)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	keys, err := types.ReadWords(mem, uint64(header[keysWord]), strideWord+2)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	items := &table{
		mem: mem, first: uint64(header[keysWord] + headerSize + keys[strideWord+1]), stride: uint64(keys[strideWord]),
		entries: keys[entriesWord], used: header[usedWord], lowestFreeHash: -1,
	}
	if err = items.check(); err == nil && (uint64(keys[keySizeWord]) != t.key.Size() || items.stride != hashSize+itemSize) {
		err = fmt.Errorf("not a valid hash table: its entries have %d bytes", items.stride)
	}
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	key := func(i int64) types.Value { return items.part(types.ReadOnly(mem, keysAreFixed), i, hashSize, t.key) }
	if t.value == nil {
		return set{list{t.Label, items.used, key}}
	}
	return newDict(t.Label, items.used, func(i int64) (_, _ types.Value) {
		return key(i), items.part(mem, i, hashSize+roundUp(t.key.Size()), t.value)
	})
}

func roundUp(size uint64) uint64 { return (size + 7) &^ 7 }

func reflectedSetAt(whole placed) types.Value {
	p := payloadAt(whole)
	used, mask, first := p.count("used"), p.count("mask"), p.find("entries")
	entry, ok := first.typ.(structureType)
	if p.err == nil && (!ok || len(entry.members) != 2) {
		p.err = errors.New("the type's description is incomplete")
	}
	items := &table{mem: p.mem, first: first.offset, stride: entry.Bytes, entries: mask + 1, used: used, lowestFreeHash: -2}
	if p.err == nil {
		p.err = items.check()
	}
	if p.err != nil {
		return types.Unavailable{Type: p.name, Reason: p.err.Error()}
	}
	key := entry.members[1]
	return set{list{p.name, used, func(i int64) types.Value {
		return items.part(types.ReadOnly(p.mem, keysAreFixed), i, key.offset, key.typ)
	}}}
}
