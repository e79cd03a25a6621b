package native

import (
	"debug/dwarf"
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// typeReader builds types from DWARF. Package debug/dwarf's own types will not do: they drop the
// attribute that marks a vector, and with it a 3-vector's padding.
type typeReader struct {
	load    func(dwarf.Offset) Entry
	renamed string
	known   map[dwarf.Offset]types.Type
}

// Types gives a function that builds the type at an offset. load must give an empty entry for
// offset 0, which stands for void. renamed is a prefix that macros have added to some members' names.
func Types(load func(dwarf.Offset) Entry, renamed string) func(dwarf.Offset) types.Type {
	return (&typeReader{load, renamed, map[dwarf.Offset]types.Type{}}).typeAt
}

// The DWARF base type encodings.
const (
	encodingBoolean      = 0x02
	encodingComplex      = 0x03
	encodingFloat        = 0x04
	encodingSigned       = 0x05
	encodingSignedChar   = 0x06
	encodingUnsigned     = 0x07
	encodingUnsignedChar = 0x08
	encodingUTF          = 0x10
)

// AttrVector is GNU's mark of a vector.
const AttrVector dwarf.Attr = 0x2107

// maxTypeDepth ends a chain of types that loops.
const maxTypeDepth = 64

// Entry is a debugging information entry with its children.
type Entry struct {
	*dwarf.Entry
	Parts []*dwarf.Entry
}

// loadEntry gives an empty entry for offset 0, or for one that cannot be read.
func loadEntry(data *dwarf.Data, offset dwarf.Offset) Entry {
	reader := data.Reader()
	reader.Seek(offset)
	entry, err := reader.Next()
	if offset == 0 || entry == nil || err != nil {
		return Entry{Entry: &dwarf.Entry{}}
	}
	loaded := Entry{Entry: entry}
	for entry.Children {
		child, err := reader.Next()
		if child == nil || err != nil || child.Tag == 0 {
			break
		}
		loaded.Parts = append(loaded.Parts, child)
		reader.SkipChildren()
	}
	return loaded
}

func attribute[T any](entry *dwarf.Entry, name dwarf.Attr) T {
	value, _ := entry.Val(name).(T)
	return value
}

func target(entry *dwarf.Entry) dwarf.Offset { return attribute[dwarf.Offset](entry, dwarf.AttrType) }

func (r *typeReader) typeAt(offset dwarf.Offset) types.Type {
	if r.known[offset] == nil {
		name := r.nameAt(offset, 0)
		r.known[offset] = types.Opaque{Layout: types.Layout{Label: name}, Reason: "its type contains itself"}
		r.known[offset] = r.build(offset, name)
	}
	return r.known[offset]
}

// build looks through typedefs and qualifiers, and gives what it finds the name that they make.
func (r *typeReader) build(offset dwarf.Offset, name string) types.Type {
	entry := r.load(offset)
	isNumber := false
	for depth := 0; isAlias(entry.Tag) && depth < maxTypeDepth; depth++ {
		alias := attribute[string](entry.Entry, dwarf.AttrName)
		// In a host, these are unions of several views, and only the name says that there are 3 lanes.
		if element, isHostType := strings.CutPrefix(alias, "cl_"); isHostType {
			if vector, ok := vectors.Parse(element); ok {
				vector.Alias = name
				return vector
			}
		}
		isNumber = isNumber || strings.Contains(alias, "int8") || alias == "cl_char"
		entry = r.load(target(entry.Entry))
	}
	layout := types.Layout{Label: name, Bytes: uint64(attribute[int64](entry.Entry, dwarf.AttrByteSize))}
	switch entry.Tag {
	case dwarf.TagBaseType:
		return baseType(entry.Entry, layout, isNumber)
	case dwarf.TagEnumerationType:
		return r.enumeration(entry, layout)
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType:
		pointer := r.pointerTo(target(entry.Entry), name)
		pointer.IsReference = entry.Tag != dwarf.TagPointerType
		return pointer
	case dwarf.TagArrayType:
		return r.array(entry, name)
	case dwarf.TagStructType, dwarf.TagUnionType, dwarf.TagClassType:
		if !attribute[bool](entry.Entry, dwarf.AttrDeclaration) {
			return c.Struct{Layout: layout, Members: r.members(entry)}
		}
	default:
	}
	return types.Opaque{Layout: layout, Reason: fmt.Sprintf("the layout of %s is not known", name)}
}

func isAlias(tag dwarf.Tag) bool { return tag == dwarf.TagTypedef || qualifiers[tag] != "" }

func baseType(entry *dwarf.Entry, layout types.Layout, isNumber bool) types.Type {
	name := attribute[string](entry, dwarf.AttrName)
	switch encoding := attribute[int64](entry, dwarf.AttrEncoding); encoding {
	case encodingBoolean:
		return c.Int{Layout: layout, Names: map[int64]string{0: "false", 1: "true"}}
	case encodingSigned, encodingSignedChar, encodingUnsigned, encodingUnsignedChar, encodingUTF:
		signed := encoding == encodingSigned || encoding == encodingSignedChar
		if layout.Bytes == 16 {
			return c.Int128{Layout: layout, Signed: signed}
		}
		return c.Int{Layout: layout, Signed: signed, IsChar: name == "char" && !isNumber}
	case encodingFloat:
		return floatType(name, layout)
	case encodingComplex:
		return c.Complex{Layout: layout, Part: floatType(name, types.Layout{Label: layout.Label, Bytes: layout.Bytes / 2})}
	}
	return types.Opaque{Layout: layout, Reason: fmt.Sprintf("the encoding of %s is not known", name)}
}

func floatType(name string, layout types.Layout) types.Type {
	switch {
	case strings.HasSuffix(name, "long double") && layout.Bytes == 16:
		return c.LongDouble{Layout: layout}
	case strings.Contains(name, "bf16"): // the size of a half, with another format
		return types.Opaque{Layout: layout, Reason: "bfloat16 is not supported"}
	}
	return types.FloatType{Layout: layout}
}

func (r *typeReader) enumeration(entry Entry, layout types.Layout) types.Type {
	underlying, hasUnderlying := r.typeAt(target(entry.Entry)).(c.Int)
	enum := c.Int{Layout: layout, Signed: underlying.Signed || !hasUnderlying, Names: map[int64]string{}}
	for _, constant := range entry.Parts {
		if value := attribute[int64](constant, dwarf.AttrConstValue); enum.Names[value] == "" {
			enum.Names[value] = attribute[string](constant, dwarf.AttrName)
		}
	}
	return enum
}

func (r *typeReader) pointerTo(offset dwarf.Offset, name string) c.Pointer {
	return c.Pointer{Label: name, Target: func() types.Type {
		if _, isOpaque := r.typeAt(offset).(types.Opaque); isOpaque {
			return nil
		}
		return r.typeAt(offset)
	}}
}
