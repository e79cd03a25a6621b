package debugbuild

import (
	"debug/dwarf"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Contents is the memory of a variable, or what a pointer parameter points to.
type Contents struct {
	*Variable
	IsPointee bool
}

// IsConst reports whether a pointer cannot be written through.
func (c Contents) IsConst() bool {
	node := underlying(c.typeNode).Get("baseType")
	for node != underlying(node) && tagOf(node) != dwarf.TagConstType {
		node = node.Get("baseType")
	}
	return c.IsPointee && tagOf(node) == dwarf.TagConstType
}

// Stride gives the size of an element, or 0 if it is not an array of any.
func (c Contents) Stride() uint64 {
	switch {
	case c.IsPointee:
		return sizeOf(underlying(c.typeNode).Get("baseType"))
	case c.IsArray:
		return c.Size / uint64(max(underlying(c.typeNode).Get("elements").Item(0).Int("count"), 1))
	}
	return 0
}

// Element spells the part that some bytes begin in, such as p[3].mass. It may lie outside.
func (c Contents) Element(offset int64, size uint64) string {
	if !c.IsPointee {
		return c.Name + pathIn(c.typeNode, offset, size)
	}
	if c.Stride() == 0 {
		return fmt.Sprintf("((char *)%s)[%d]", c.Name, offset)
	}
	index, rest := divide(offset, int64(c.Stride()))
	return fmt.Sprintf("%s[%d]%s", c.Name, index, pathIn(underlying(c.typeNode).Get("baseType"), rest, size))
}

// divide rounds down.
func divide(offset, stride int64) (index, rest int64) {
	rest = (offset%stride + stride) % stride
	return (offset - rest) / stride, rest
}

// pathIn goes down to the smallest part that is as large as an access.
func pathIn(node *llvm.Node, offset int64, size uint64) (path string) {
	parts := underlying(node).Get("elements").Items()
	element := underlying(node).Get("baseType")
	switch tag := tagOf(underlying(node)); {
	case isArray(node):
		stride := int64(sizeOf(node))
		for _, axis := range parts {
			stride = max(stride/max(axis.Int("count"), 1), 1)
			var index int64
			index, offset = divide(offset, stride)
			path += fmt.Sprintf("[%d]", index)
		}
		return path + pathIn(element, offset, size)
	case offset < 0 || uint64(offset) >= sizeOf(node):
	case tag == dwarf.TagArrayType && size == sizeOf(element):
		return "." + laneName(offset/int64(size), parts[0].Int("count"))
	case tag == dwarf.TagStructType || tag == dwarf.TagUnionType:
		return memberPath(parts, offset, size)
	}
	return ""
}

func memberPath(members []*llvm.Node, offset int64, size uint64) string {
	at := slices.IndexFunc(members, func(member *llvm.Node) bool {
		start, length := member.Int("offset")/8, member.Int("size")/8
		return start <= offset && offset+int64(size) <= start+length
	})
	if at < 0 {
		return ""
	}
	member := members[at]
	path := pathIn(member.Get("baseType"), offset-member.Int("offset")/8, size)
	if nameOf(member) == "" {
		return path
	}
	return "." + nameOf(member) + path
}

func laneName(lane, count int64) string {
	if count <= 4 {
		return "xyzw"[lane : lane+1]
	}
	return fmt.Sprintf("s%x", lane)
}
