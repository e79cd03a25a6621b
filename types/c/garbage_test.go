package c_test

import (
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/typestest"
	"github.com/dap-numba/dap-numba/vectors"
)

// everyType has one of each kind that follows a pointer, or that a length can be garbage in.
func everyType() []types.Type {
	char := c.Int{Layout: types.Layout{Label: "char", Bytes: 1}, Signed: true, IsChar: true}
	word := c.Int{Layout: types.Layout{Label: "long", Bytes: 8}, Signed: true}
	float3, _ := vectors.Parse("float3")
	node := c.Struct{Layout: types.Layout{Label: "Node", Bytes: 32}}
	toNode := func() types.Type { return node }
	node.Members = []c.Member{
		{Name: "next", Type: c.Pointer{Label: "Node *", Target: toNode}},
		{Name: "owner", Offset: 8, Type: c.Pointer{Label: "Node &", Target: toNode, IsReference: true}},
		{Name: "name", Offset: 16, Type: c.PointerTo(char)},
		{Name: "flags", Offset: 24, Type: c.BitField{Integral: word, Shift: 7, Width: 60}},
		{Name: "rest", Offset: 32, Type: c.Unsized{Pointer: c.PointerTo(word)}},
	}
	return []types.Type{
		node, c.ArrayOf(node, 1<<40), c.ArrayOf(char, 1<<40), c.ArrayOf(c.ArrayOf(float3, 1<<20), 1<<20), c.ArrayOf(float3, 4),
		c.PointerTo(c.PointerTo(nil)), c.LongDouble{Layout: types.Layout{Bytes: 16}}, c.Int128{Layout: types.Layout{Bytes: 16}, Signed: true},
	}
}

func TestGarbageGivesShortRows(t *testing.T) { typestest.Check(t, everyType()) }

func FuzzDecoders(f *testing.F) { typestest.Fuzz(f, everyType()) }
