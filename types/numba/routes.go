package numba

import (
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// Where the parts of values lie, for machine code that reads them as this package does.

// Route leads from a value to one of its members.
type Route struct {
	// Pointers has the offset of each pointer to follow, from where the last one led.
	Pointers []uint64
	Offset   uint64
	Type     types.Type
	InRecord bool
}

// structureIn gives the members of a record, a tuple or an instance.
func structureIn(t types.Type) (route Route, kind string, members []member) {
	switch t := t.(type) {
	case referenceType:
		route, kind, members = structureIn(t.target)
		route.Pointers = slices.Insert(route.Pointers, 0, 0)
		return route, kind, members
	case instanceType:
		return Route{Pointers: []uint64{0, memInfoData}}, "instance", t.members()
	case structureType:
		return Route{InRecord: t.kind == "record"}, t.kind, t.members
	}
	return route, "", nil
}

// AttributeRoute finds a field by its name.
func AttributeRoute(t types.Type, name string) (Route, bool) {
	route, kind, members := structureIn(t)
	i := slices.IndexFunc(members, func(m member) bool { return m.name == name })
	if i < 0 || kind != "record" && kind != "instance" && kind != "tuple" {
		return route, false
	}
	route.Offset, route.Type = members[i].offset, members[i].typ
	return route, true
}

// ItemRoute finds a record's field by a string, or a tuple's item by an integer.
func ItemRoute(t types.Type, key types.Value) (Route, bool) {
	route, kind, members := structureIn(t)
	if kind == "record" && Class(key) == "str" {
		name, _ := Characters(key) // a literal can be read
		return AttributeRoute(t, string(name))
	}
	index, isInt := key.(types.Int)
	i, fits := index.Int64()
	if i < 0 {
		i += int64(len(members))
	}
	if kind != "tuple" || !isInt || !fits || i < 0 || i >= int64(len(members)) {
		return route, false
	}
	route.Offset, route.Type = members[i].offset, members[i].typ
	return route, true
}

// Header has the offsets of the words that describe an array.
type Header struct {
	ItemSize, Data, Shape, Strides uint64
	Rank                           int
	Element                        types.Type
}

// HeaderOf fails for what is no array, or lies inside a record.
func HeaderOf(t types.Type) (Header, bool) {
	array, ok := t.(*arrayType)
	if !ok || array.inlineShape != nil {
		return Header{}, false
	}
	return Header{8 * itemSizeWord, 8 * dataWord, 8 * shapeWord, 8 * uint64(shapeWord+array.rank), array.rank, array.element}, true
}

// NumberLayout fails for what is not one number. A bool is true if any bit of the mask is set.
func NumberLayout(t types.Type) (dtype types.DType, mask uint64, ok bool) {
	numeric, ok := t.(types.NumericType)
	if !ok {
		return dtype, 0, false
	}
	numbers, ok := numeric.NumbersAt(nil, 0)
	flag, _ := t.(boolType)
	return numbers.DType, flag.mask, ok
}
