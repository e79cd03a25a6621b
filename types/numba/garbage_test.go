package numba_test

import (
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
	"github.com/dap-numba/dap-numba/types/typestest"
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
	{Kind: "list", Of: 15},
	{Kind: "list", Of: 14, Size: 16},
	{Kind: "dict", Key: 3, Of: 8},
	{Kind: "range", Size: 24},
	{Kind: "datetime", Size: 8, Text: "W"},
}

func everyType() (all []types.Type) {
	catalogue := numba.NewCatalogue(everyKind)
	for number := range everyKind {
		all = append(all, catalogue.Type(number+1))
	}
	return all
}

func TestGarbageGivesShortRows(t *testing.T) { typestest.Check(t, everyType()) }

func FuzzDecoders(f *testing.F) { typestest.Fuzz(f, everyType()) }
