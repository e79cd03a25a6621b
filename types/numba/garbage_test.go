package numba_test

import (
	"encoding/binary"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// everyKind has a type of each kind that follows a pointer or trusts a length.
var everyKind = []numba.Description{
	{Kind: "int", Size: 8},
	{Kind: "array", Of: 1, Rank: 2, RowNames: []string{"row"}},
	{Kind: "string", Size: 48},
	{Kind: "bytes"},
	{Kind: "list", Of: 1},
	{Kind: "dict", Key: 1, Of: 1},
	{Kind: "set", Key: 1},
	{Kind: "instance", Members: []numba.Member{{Name: "next", Type: 8}, {Name: "text", Type: 3}}},
	{Kind: "reflected list", Members: []numba.Member{{Name: "size"}, {Name: "dirty"}, {Name: "data", Offset: 24, Type: 9}}},
	{Kind: "reflected set", Members: []numba.Member{{Name: "used"}, {Name: "mask", Offset: 8}, {Name: "entries", Offset: 16, Type: 11}}},
	{Kind: "struct", Size: 16, Members: []numba.Member{{Type: 1}, {Offset: 8, Type: 1}}},
	{Kind: "reference", Of: 12},
	{Kind: "optional", Members: []numba.Member{{Type: 99}}},
}

func explore(t *rapid.T, node types.Node, depth int) {
	if text := types.Summary(node.Value, types.Style{}); utf8.RuneCountInString(text) > types.RowWidth {
		t.Fatalf("too long: %s", text)
	}
	children, err := node.Children(types.Client{}, types.Page{})
	if err != nil || len(children) > 128 {
		t.Fatalf("%d rows: %v", len(children), err)
	}
	if depth > 0 && len(children) > 0 {
		explore(t, rapid.SampledFrom(children).Draw(t, "child"), depth-1)
	}
}

func TestGarbageGivesShortRows(t *testing.T) {
	// Small numbers make plausible lengths, and pointers that lead somewhere.
	word := rapid.OneOf(rapid.SampledFrom([]int64{0, 1, 4, 8, 8, 16, 24, -1, 1 << 40}), rapid.Int64())
	testenv.Check(t, func(t *rapid.T) {
		var memory types.Bytes
		for _, number := range rapid.SliceOfN(word, 32, 32).Draw(t, "words") {
			memory.Data = binary.LittleEndian.AppendUint64(memory.Data, uint64(number))
		}
		catalogue := numba.NewCatalogue(everyKind)
		for number := range everyKind {
			explore(t, types.Root("x", "x", catalogue.Type(number+1).At(memory, 0)), 4)
		}
	})
}
