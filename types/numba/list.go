package numba

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// list is any sequence that is written in square brackets.
type list struct {
	name   string
	length int64
	item   func(i int64) types.Value
}

func (v list) TypeName() string         { return v.name }
func (v list) Len() int64               { return v.length }
func (v list) Item(i int64) types.Value { return v.item(i) }

func (v list) Format(line *types.Line) {
	line.List("[", "]", v.length, func(i int64) { v.item(i).Format(line) })
}

type tuple struct{ list }

// intTuple is a shape or strides.
func intTuple(numbers []int64) types.Value {
	return tuple{list{"tuple", int64(len(numbers)), func(i int64) types.Value { return types.NewInt("int64", numbers[i]) }}}
}

func (v tuple) Format(line *types.Line) {
	formatTuple(line, v.length, func(i int64) { v.item(i).Format(line) })
}

func formatTuple(line *types.Line, count int64, item func(int64)) {
	closing := ")"
	if count == 1 {
		closing = ",)"
	}
	line.List("(", closing, count, item)
}

var errUnset = errors.New("it has not been set yet")

// follow reads a pointer. Numba zeroes an object's fields until __init__ sets them.
func follow(mem types.Memory, addr uint64) (uint64, error) {
	target, err := types.ReadUint(mem, addr, 8)
	if err == nil && target == 0 {
		err = errUnset
	}
	return target, err
}

// memInfoData is the offset of the pointer to what a MemInfo owns.
const memInfoData = 24

// payloadOf follows a pointer to a MemInfo, and then to its data.
func payloadOf(mem types.Memory, addr uint64) (uint64, error) {
	memInfo, err := follow(mem, addr)
	if err != nil {
		return 0, err
	}
	return types.ReadUint(mem, memInfo+memInfoData, 8)
}

// nativeHeader reads the C structure behind a typed container, which follows its MemInfo pointer.
func nativeHeader(mem types.Memory, addr uint64, words int) ([]int64, error) {
	target, err := follow(mem, addr+8)
	if err != nil {
		return nil, err
	}
	return types.ReadWords(mem, target, words)
}

func packedList(name string, mem types.Memory, first uint64, item types.Type, length int64) types.Value {
	if _, ok := ndarray.Product([]int64{length}, int64(item.Size())); !ok {
		return types.Unavailable{Type: name, Reason: fmt.Sprintf("not a valid list: its length is %d", length)}
	}
	return list{name, length, func(i int64) types.Value { return item.At(mem, first+uint64(i)*item.Size()) }}
}

// typedListType is numba.typed.List: NB_List in Numba's cext/listobject.h.
type typedListType struct {
	types.Layout
	item types.Type
}

func (t typedListType) At(mem types.Memory, addr uint64) types.Value {
	const lengthWord, sizeWord, itemsWord = 0, 1, 6
	header, err := nativeHeader(mem, addr, itemsWord+1)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	if size := header[sizeWord]; uint64(size) != t.item.Size() {
		return types.Unavailablef(t, "not a valid list: its items have %d bytes, not %d", size, t.item.Size())
	}
	return packedList(t.Label, mem, uint64(header[itemsWord]), t.item, header[lengthWord])
}

// payload is the data of a reflected list or set: a header, whose last member is the first item.
type payload struct {
	placed
	err error
}

func payloadAt(whole placed) *payload {
	p := &payload{placed: whole}
	p.addr, p.err = payloadOf(whole.mem, whole.addr)
	return p
}

func (p *payload) find(name string) member {
	for _, m := range p.members {
		if m.name == name {
			m.offset += p.addr
			return m
		}
	}
	p.err = fmt.Errorf("the type's description has no %s", name)
	return member{}
}

func (p *payload) count(name string) int64 {
	word, err := types.ReadUint(p.mem, p.find(name).offset, 8)
	if p.err == nil {
		p.err = err
	}
	return int64(word)
}

func reflectedListAt(whole placed) types.Value {
	p := payloadAt(whole)
	length, dirty, first := p.count("size"), p.find("dirty"), p.find("data")
	if p.err != nil {
		return types.Unavailable{Type: p.name, Reason: p.err.Error()}
	}
	// Only a list that is marked as changed is copied back to the Python list that it came from.
	marking := types.Guarded{Memory: p.mem, Write: func(data []byte, addr uint64) error {
		if err := (types.Place{Memory: p.mem, Addr: addr}).Write(data); err != nil {
			return err
		}
		return types.Place{Memory: p.mem, Addr: dirty.offset}.WriteUint(1, 1)
	}}
	return packedList(p.name, marking, first.offset, first.typ, length)
}
