package native

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"strings"
)

var qualifiers = map[dwarf.Tag]string{
	dwarf.TagConstType: "const", dwarf.TagVolatileType: "volatile", dwarf.TagRestrictType: "restrict", dwarf.TagAtomicType: "_Atomic",
}

var keywords = map[dwarf.Tag]string{dwarf.TagStructType: "struct ", dwarf.TagUnionType: "union ", dwarf.TagEnumerationType: "enum "}

var indirections = map[dwarf.Tag]string{dwarf.TagPointerType: "*", dwarf.TagReferenceType: "&", dwarf.TagRvalueReferenceType: "&&"}

// nameAt spells a type much as C does.
func (r *typeReader) nameAt(offset dwarf.Offset, depth int) string {
	if offset == 0 || depth > maxTypeDepth {
		return "void"
	}
	entry := r.load(offset)
	inner := func() string { return r.nameAt(target(entry.Entry), depth+1) }
	switch qualifier, indirection := qualifiers[entry.Tag], indirections[entry.Tag]; {
	case qualifier != "":
		name := inner()
		if strings.HasSuffix(name, "*") {
			return name + qualifier
		}
		return qualifier + " " + strings.TrimPrefix(name, qualifier+" ")
	case indirection != "":
		name := inner()
		if r.load(target(entry.Entry)).Tag == dwarf.TagArrayType {
			return strings.Replace(name, "[", " ("+indirection+")[", 1)
		}
		if strings.HasSuffix(name, "*") {
			return name + indirection
		}
		return name + " " + indirection
	case entry.Tag == dwarf.TagArrayType:
		if shape := lengths(entry); len(shape) == 1 && attribute[bool](entry.Entry, AttrVector) {
			if vector, ok := vectorOf(r.typeAt(target(entry.Entry)), shape[0]); ok {
				return vector.Name()
			}
		}
		return arrayName(inner(), lengths(entry))
	case entry.Tag == dwarf.TagSubroutineType:
		return inner() + " (…)"
	}
	return keywords[entry.Tag] + cmp.Or(attribute[string](entry.Entry, dwarf.AttrName), "{…}")
}

// arrayName puts new dimensions before any that the element has.
func arrayName(element string, shape []int64) string {
	name, inner, isArray := strings.Cut(element, "[")
	for _, length := range shape {
		if length == unknownLength {
			name += "[]"
		} else {
			name += fmt.Sprintf("[%d]", length)
		}
	}
	if isArray {
		name += "[" + inner
	}
	return name
}
