package debugbuild

import (
	"debug/dwarf"
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/images"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
	"github.com/dap-numba/dap-numba/types"
)

// LLVM's metadata for types is DWARF in another spelling, so package native can read it.

var tags = map[string]dwarf.Tag{
	"DIBasicType": dwarf.TagBaseType, "DISubrange": dwarf.TagSubrangeType, "DIEnumerator": dwarf.TagEnumerator,
	"DW_TAG_array_type": dwarf.TagArrayType, "DW_TAG_atomic_type": dwarf.TagAtomicType, "DW_TAG_const_type": dwarf.TagConstType,
	"DW_TAG_enumeration_type": dwarf.TagEnumerationType, "DW_TAG_member": dwarf.TagMember, "DW_TAG_pointer_type": dwarf.TagPointerType,
	"DW_TAG_restrict_type": dwarf.TagRestrictType, "DW_TAG_structure_type": dwarf.TagStructType, "DW_TAG_typedef": dwarf.TagTypedef,
	"DW_TAG_union_type": dwarf.TagUnionType, "DW_TAG_volatile_type": dwarf.TagVolatileType,
}

var encodings = map[string]int64{
	"DW_ATE_boolean": 2, "DW_ATE_complex_float": 3, "DW_ATE_float": 4,
	"DW_ATE_signed": 5, "DW_ATE_signed_char": 6, "DW_ATE_unsigned": 7, "DW_ATE_unsigned_char": 8,
}

func tagOf(node *llvm.Node) dwarf.Tag {
	if node == nil {
		return 0
	}
	return max(tags[node.Kind], tags[node.Word("tag")])
}

// offsetOf keeps 0 for void.
func offsetOf(node *llvm.Node) dwarf.Offset {
	if node == nil {
		return 0
	}
	return dwarf.Offset(node.ID + 1)
}

func entryOf(node *llvm.Node) *dwarf.Entry {
	entry := &dwarf.Entry{Tag: tagOf(node)}
	for attribute, value := range map[dwarf.Attr]any{
		dwarf.AttrName:          node.Text("name"),
		dwarf.AttrType:          offsetOf(node.Get("baseType")),
		dwarf.AttrByteSize:      node.Int("size") / 8,
		dwarf.AttrEncoding:      encodings[node.Word("encoding")],
		dwarf.AttrCount:         node.Int("count"),
		dwarf.AttrConstValue:    node.Int("value"),
		dwarf.AttrDataMemberLoc: node.Int("offset") / 8,
		dwarf.AttrDeclaration:   strings.Contains(node.Word("flags"), "DIFlagFwdDecl"),
		native.AttrVector:       strings.Contains(node.Word("flags"), "DIFlagVector"),
	} {
		entry.Field = append(entry.Field, dwarf.Field{Attr: attribute, Val: value})
	}
	return entry
}

func (p *Program) typeEntry(offset dwarf.Offset) native.Entry {
	node := p.module.Node(fmt.Sprintf("!%d", int(offset)-1))
	entry := native.Entry{Entry: entryOf(node)}
	for _, part := range node.Get("elements").Items() {
		entry.Parts = append(entry.Parts, entryOf(part))
	}
	return entry
}

// underlying looks through typedefs and qualifiers.
func underlying(node *llvm.Node) *llvm.Node {
	for node != nil && node.Kind == "DIDerivedType" && tagOf(node) != dwarf.TagPointerType {
		node = node.Get("baseType")
	}
	return node
}

func sizeOf(node *llvm.Node) uint64 { return uint64(underlying(node).Int("size") / 8) }

func isArray(node *llvm.Node) bool {
	return tagOf(underlying(node)) == dwarf.TagArrayType && !strings.Contains(underlying(node).Word("flags"), "DIFlagVector")
}

var withoutAccess = strings.NewReplacer("_ro_", "_", "_wo_", "_", "_rw_", "_")

func (p *Program) typeOf(node *llvm.Node) types.Type {
	// An image or a sampler is a pointer to a structure with a name such as opencl_image2d_ro_t.
	if name, isOpaque := strings.CutPrefix(underlying(node).Get("baseType").Text("name"), "opencl_"); isOpaque {
		if image, ok := images.TypeNamed(withoutAccess.Replace(name)); ok {
			return image
		}
	}
	return p.typeAt(offsetOf(node))
}
