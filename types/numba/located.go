package numba

import "github.com/dap-numba/dap-numba/types"

// Located is a value, with what it takes to find it again from outside this package.
type Located struct {
	types.Value
	Descriptions []Description
	Type         int // a number among the Descriptions
	Addr         uint64
}

// Locating gives a catalogue of the same types, whose values are Located. Their children are not.
func (c *Catalogue) Locating() *Catalogue {
	if c == nil {
		return nil
	}
	locating := NewCatalogue(c.descriptions)
	for i := range c.descriptions {
		locating.built[i+1] = locatingType{c.Type(i + 1), c.descriptions, i + 1}
	}
	return locating
}

type locatingType struct {
	types.Type
	descriptions []Description
	number       int
}

func (t locatingType) At(mem types.Memory, addr uint64) types.Value {
	return Located{t.Type.At(mem, addr), t.descriptions, t.number, addr}
}

// ElementsOf gives the addresses that an array's elements lie between, or a record's fields.
func ElementsOf(value types.Value) (start, end uint64, ok bool) {
	switch value := value.(type) {
	case Array:
		return types.SpanOf(value)
	case record:
		return value.addr, value.addr + value.size, true
	}
	return 0, 0, false
}
