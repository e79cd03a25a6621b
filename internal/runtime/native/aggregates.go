package native

import (
	"debug/dwarf"
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

const unknownLength = -1

// lengths gives an array's dimensions, outermost first.
func lengths(entry Entry) (lengths []int64) {
	for _, dimension := range entry.Parts {
		length := int64(unknownLength)
		if count, ok := dimension.Val(dwarf.AttrCount).(int64); ok {
			length = count
		} else if last, ok := dimension.Val(dwarf.AttrUpperBound).(int64); ok {
			length = last + 1
		}
		lengths = append(lengths, max(length, unknownLength))
	}
	return lengths
}

func (r *typeReader) array(entry Entry, name string) types.Type {
	element, shape := r.typeAt(target(entry.Entry)), lengths(entry)
	if len(shape) == 1 && attribute[bool](entry.Entry, AttrVector) {
		if vector, ok := vectorOf(element, shape[0]); ok {
			vector.Alias = name
			return vector
		}
	}
	if len(shape) == 1 && shape[0] == unknownLength {
		return c.Unsized{Pointer: r.pointerTo(target(entry.Entry), name)}
	}
	if len(shape) == 0 || slices.Contains(shape, unknownLength) {
		return types.Opaque{Layout: types.Layout{Label: name}, Reason: "its lengths are only known as the program runs"}
	}
	for axis := len(shape) - 1; axis > 0; axis-- {
		element = c.Array{Label: arrayName(r.nameAt(target(entry.Entry), 0), shape[axis:]), Element: element, Length: shape[axis]}
	}
	return c.Array{Label: name, Element: element, Length: shape[0]}
}

func vectorOf(element types.Type, lanes int64) (vectors.Type, bool) {
	switch element := element.(type) {
	case types.FloatType:
		return vectors.Of(vectors.Floating, element.Bytes, int(lanes))
	case c.Int:
		if element.Signed {
			return vectors.Of(vectors.Signed, element.Bytes, int(lanes))
		}
		return vectors.Of(vectors.Unsigned, element.Bytes, int(lanes))
	}
	return vectors.Type{}, false
}

func (r *typeReader) members(entry Entry) (members []c.Member) {
	for _, child := range entry.Parts {
		isStatic := attribute[bool](child, dwarf.AttrDeclaration)
		if child.Tag != dwarf.TagMember && child.Tag != dwarf.TagInheritance || isStatic || attribute[bool](child, dwarf.AttrArtificial) {
			continue
		}
		member := r.member(child)
		inner, isStruct := member.Type.(c.Struct)
		switch {
		case member.Name != "":
			// A class's own member hides one of its base's.
			members = slices.DeleteFunc(members, func(other c.Member) bool { return other.Name == member.Name })
			members = append(members, member)
		case isStruct: // an anonymous member, or a base class
			for _, merged := range inner.Members {
				merged.Offset += member.Offset
				members = append(members, merged)
			}
		}
	}
	return members
}

func (r *typeReader) member(entry *dwarf.Entry) c.Member {
	member := c.Member{
		Name:   strings.TrimPrefix(attribute[string](entry, dwarf.AttrName), r.renamed),
		Offset: uint64(attribute[int64](entry, dwarf.AttrDataMemberLoc)),
		Type:   r.typeAt(target(entry)),
	}
	if _, isComputed := entry.Val(dwarf.AttrDataMemberLoc).([]byte); isComputed { // a virtual base
		member.Name = fmt.Sprintf("(%s)", member.Type.Name())
		member.Type = types.Opaque{Layout: types.Layout{Label: member.Type.Name()}, Reason: "its offset is computed as the program runs"}
	}
	width := attribute[int64](entry, dwarf.AttrBitSize)
	integer, isInteger := member.Type.(c.Int)
	if width <= 0 {
		return member
	}
	if !isInteger || width > 64 {
		member.Type = types.Opaque{Layout: types.Layout{Label: member.Type.Name()}, Reason: "bit fields of this type are not supported"}
		return member
	}
	first := attribute[int64](entry, dwarf.AttrDataBitOffset)
	if fromTop, ok := entry.Val(dwarf.AttrBitOffset).(int64); ok { // the form before DWARF 5
		first = 8*int64(member.Offset) + 8*attribute[int64](entry, dwarf.AttrByteSize) - fromTop - width
	}
	member.Offset, member.Type = uint64(first/8), c.BitField{Integral: integer, Shift: uint(first % 8), Width: uint(width)}
	return member
}
