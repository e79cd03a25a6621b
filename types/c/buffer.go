package c

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

// Extents is a Memory that knows the buffers in it.
type Extents interface {
	// Extent gives the buffer around an address, if that is certain.
	Extent(addr uint64) (start, end uint64, ok bool)
}

// Value makes a pointer with a given value. One into a buffer is an array up to the buffer's end.
func (t Pointer) Value(mem types.Memory, addr uint64) types.Value {
	pointer, element := t.To(mem, addr), t.Target()
	extents, ok := mem.(Extents)
	if !ok || element == nil || element.Size() == 0 {
		return pointer
	}
	start, end, ok := extents.Extent(addr)
	if !ok {
		return pointer
	}
	return buffer{array{ArrayOf(element, int64((end-addr)/element.Size())), mem, addr}, pointer, int64((addr - start) / element.Size())}
}

type buffer struct {
	items   array
	pointer PointerValue
	before  int64 // the elements that lie before the pointer
}

func (v buffer) TypeName() string         { return v.pointer.TypeName() }
func (v buffer) Pointer() PointerValue    { return v.pointer }
func (v buffer) Len() int64               { return v.items.Len() }
func (v buffer) Item(i int64) types.Value { return v.items.Item(i) }

func (v buffer) Numbers() (types.Numbers, bool) { return v.items.Numbers() }

func (v buffer) Fields() []types.Field { return statsRow(v.items, v.items.typ.Element) }

// Format never writes a string: a kernel's chars are numbers.
func (v buffer) Format(line *types.Line) {
	line.Text(v.items.TypeName() + " ")
	v.items.formatItems(line)
}

func (v buffer) Index(i int64) (types.Value, error) {
	if i < -v.before || i >= v.Len() {
		return nil, fmt.Errorf("index %d is outside a buffer of length %d", i, v.Len())
	}
	return v.Item(i), nil
}
