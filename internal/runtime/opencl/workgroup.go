package opencl

import (
	"fmt"
	"sync"

	"github.com/dap-numba/dap-numba/types"
)

// copies is one variable of every work-item in a group. Its rows are those that have been set.
type copies struct {
	mem  types.Memory
	typ  types.Type
	size triple
	// place finds the copy of the work-item with a linear local id.
	place func(id int64) (addr uint64, isSet bool)
	set   func() []int64
}

func newCopies(mem types.Memory, typ types.Type, size triple, place func(int64) (uint64, bool)) *copies {
	c := &copies{mem: mem, typ: typ, size: size, place: place}
	c.set = sync.OnceValue(func() (ids []int64) {
		for id := range c.count() {
			if c.isSet(id) {
				ids = append(ids, id)
			}
		}
		return ids
	})
	return c
}

func (c *copies) count() int64 { return c.size[0] * c.size[1] * c.size[2] }

func (c *copies) addr(id int64) uint64 {
	addr, _ := c.place(id)
	return addr
}

func (c *copies) isSet(id int64) bool {
	_, isSet := c.place(id)
	return isSet
}

func (c *copies) TypeName() string         { return c.typ.Name() }
func (c *copies) Len() int64               { return int64(len(c.set())) }
func (c *copies) Item(i int64) types.Value { return c.typ.At(c.mem, c.addr(c.set()[i])) }

// Label implements types.Labelled.
func (c *copies) Label(i int64, path string) (name, expression string) {
	id := c.set()[i]
	if name = types.IndexName(id); c.size[0] != c.count() {
		name = unflatten(id, c.size).String()
	}
	return name, path + types.IndexName(id)
}

// Index implements types.Indexer.
func (c *copies) Index(id int64) (types.Value, error) {
	switch {
	case id < 0 || id >= c.count():
		return nil, fmt.Errorf("there is no work-item %d in a group of %d", id, c.count())
	case !c.isSet(id):
		return nil, fmt.Errorf("work-item %d of the group has not set it", id)
	}
	return c.typ.At(c.mem, c.addr(id)), nil
}

// Format gives each value after its linear local id.
func (c *copies) Format(line *types.Line) {
	line.List("{", "}", c.Len(), func(i int64) {
		line.Text(fmt.Sprint(c.set()[i], ": "))
		types.FormatMember(line, c.Item(i))
	})
}
