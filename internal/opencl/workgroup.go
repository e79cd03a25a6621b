package opencl

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/dap-numba/dap-numba/types"
)

// copies is one variable of every work-item in a group. Its rows are those that have been set.
type copies struct {
	mem    types.Memory
	typ    types.Type
	first  uint64
	stride uint64
	size   triple
	set    func() []int64 // linear local ids
}

func newCopies(mem types.Memory, typ types.Type, first, stride uint64, size triple) *copies {
	c := &copies{mem: mem, typ: typ, first: first, stride: stride, size: size}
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

func (c *copies) count() int64         { return c.size[0] * c.size[1] * c.size[2] }
func (c *copies) addr(id int64) uint64 { return c.first + uint64(id)*c.stride }

// isSet looks for anything but the pattern with which the stub filled the frame.
func (c *copies) isSet(id int64) bool {
	data := make([]byte, c.typ.Size())
	return c.mem.ReadMemory(data, c.addr(id)) != nil || bytes.Count(data, []byte{unsetByte}) < len(data)
}

func (c *copies) TypeName() string         { return c.typ.Name() }
func (c *copies) Len() int64               { return int64(len(c.set())) }
func (c *copies) Item(i int64) types.Value { return c.typ.At(c.mem, c.addr(c.set()[i])) }

// Label implements types.Labelled.
func (c *copies) Label(i int64, path string) (name, expression string) {
	id := c.set()[i]
	if name = types.IndexName(id); c.size[0] != c.count() {
		name = triple{id % c.size[0], id / c.size[0] % c.size[1], id / c.size[0] / c.size[1]}.String()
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
