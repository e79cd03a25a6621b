package forked

import (
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// mostSurveyed bounds the values that are searched for arrays in one variable.
const mostSurveyed = 500

// describe tells the copy where a frame's variables lie. It also gives the memory that it read to find their arrays.
// If the copy changes that, those may have been freed there.
func (f *Frame) describe() (_ *frameDescription, structure []symbols.Range) {
	described := &frameDescription{Caller: f.Caller(), IsInterpreted: f.kind == interpreted}
	switch f.kind {
	case interpreted:
	case foreign:
		for _, field := range f.Own.Variables() {
			described.Variables = append(described.Variables, describeForeign(field, f.Process))
		}
	case compiled:
		spy := &spy{Memory: f.Memory}
		described.File = f.File
		for _, field := range f.Compiled.Locate(spy) {
			described.addCompiled(field)
		}
		described.Unbound = f.Compiled.Names()
		structure = spy.read
	}
	return described, structure
}

func (d *frameDescription) addCompiled(field types.Field) {
	if strings.Contains(field.Name, ".") { // a module's attribute, which the copy has
		return
	}
	located, isLocated := field.Value.(numba.Located)
	if isLocated {
		field.Value = located.Value
	}
	described := variable{Name: field.Name}
	if missing, isMissing := field.Value.(types.Unavailable); isMissing || !isLocated {
		described.Unavailable = missing.Reason
		d.Variables = append(d.Variables, described)
		return
	}
	described.Catalogue = slices.IndexFunc(d.Catalogues, func(known []numba.Description) bool { return &known[0] == &located.Descriptions[0] })
	if described.Catalogue < 0 {
		described.Catalogue = len(d.Catalogues)
		d.Catalogues = append(d.Catalogues, located.Descriptions)
	}
	described.Type, described.Address, described.Spans = located.Type, located.Addr, spansUnder(field.Value)
	d.Variables = append(d.Variables, described)
}

// spansUnder finds the arrays and records in a value, breadth first.
func spansUnder(root types.Value) (spans [][2]uint64) {
	values := []types.Value{root}
	for i := 0; i < len(values); i++ {
		value := values[i]
		if start, end, ok := numba.ElementsOf(value); ok {
			spans = append(spans, [2]uint64{start, end})
			continue
		}
		if class := numba.Class(value); class == "str" || class == "bytes" {
			continue
		}
		if items, ok := value.(types.Sequence); ok {
			for n := int64(0); n < items.Len() && len(values) < mostSurveyed; n++ {
				values = append(values, items.Item(n))
			}
		} else if whole, ok := value.(types.Composite); ok && len(values) < mostSurveyed {
			for _, field := range whole.Fields() {
				values = append(values, field.Value)
			}
		}
	}
	return spans
}

// spy notes what is read.
type spy struct {
	types.Memory
	read []symbols.Range
}

func (s *spy) ReadMemory(buf []byte, addr uint64) error {
	if err := s.Memory.ReadMemory(buf, addr); err != nil {
		return err
	}
	end := addr + uint64(len(buf))
	if last := len(s.read) - 1; last >= 0 && s.read[last].End == addr {
		s.read[last].End = end
	} else {
		s.read = append(s.read, symbols.Range{Start: addr, End: end})
	}
	return nil
}
