package inspect

import (
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

func TestASnapshotOutlastsItsMemoryOrSaysThatItHasNot(t *testing.T) {
	const length = 2 * mostKeptBytes
	memory := types.Bytes{Base: pageSize, Data: []byte(strings.Repeat("\x07", length))}
	array := Snapshot(memory, func(mem types.Memory) types.Value {
		view := types.Strided{Memory: mem, Addr: memory.Base, Shape: []int64{length}, Strides: []int64{1}}
		return numba.ArrayOf(types.Numbers{Strided: view, DType: types.DType{Kind: types.KindUnsigned, Size: 1}})
	}).(types.Sequence)
	clear(memory.Data)

	for index, want := range map[int64]string{0: "7", mostKeptBytes - 1: "7", length - 1: "<unavailable: "} {
		if got := types.Summary(array.Item(index), types.Style{}); !strings.HasPrefix(got, want) {
			t.Errorf("element %d is %s, want %s", index, got, want)
		}
	}
}
