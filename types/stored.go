package types

// Stored is a value that may lie in one piece in the program. A computed one has the zero Place.
type Stored interface{ Location() (Type, Place) }

// Location implements Stored.
func (v Int) Location() (Type, Place) { return v.Type, v.Place }

// Location implements Stored.
func (v Float) Location() (Type, Place) { return v.Type, v.Place }

// Origin is where the first element lies.
func (s Strided) Origin() Place { return Place{s.Memory, s.Addr} }

func (s Strided) span() (start, end uint64) {
	start, end = s.Addr, s.Addr+s.Element.Size()
	for axis, length := range s.Shape {
		if length == 0 {
			return s.Addr, s.Addr
		}
		reach := (length - 1) * s.Strides[axis]
		start, end = start+uint64(min(reach, 0)), end+uint64(max(reach, 0))
	}
	return start, end
}

// SpanOf gives the addresses that an array's elements lie between.
func SpanOf(value Value) (start, end uint64, ok bool) {
	if strided, isStrided := value.(interface{ span() (_, _ uint64) }); isStrided {
		start, end = strided.span()
		return start, end, true
	}
	items, ok := value.(interface {
		Sequence
		Numeric
	})
	if !ok || items.Len() == 0 {
		return 0, 0, false
	}
	first, ok := items.Item(0).(Stored)
	if !ok {
		return 0, 0, false
	}
	element, place := first.Location()
	return place.Addr, place.Addr + uint64(items.Len())*element.Size(), true
}
