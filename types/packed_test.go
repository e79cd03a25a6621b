package types_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

func TestReadPackedAgreesWithIndexing(t *testing.T) {
	mem := types.Bytes{Data: make([]byte, 1<<20)}
	for i := range mem.Data {
		mem.Data[i] = byte(i * i >> 3)
	}
	testenv.Check(t, func(t *rapid.T) {
		view := types.Strided{Memory: mem, Addr: 1 << 19, Element: types.IntType{Layout: types.Layout{Bytes: 2}}}
		view.Shape = rapid.SliceOfN(rapid.Int64Range(1, 4), 0, 3).Draw(t, "shape")
		view.Strides = rapid.SliceOfN(rapid.SampledFrom([]int64{0, 2, -2, 3, 4, 6, 8, -8, 5000, -5000}), len(view.Shape), len(view.Shape)).Draw(t, "strides")
		start := rapid.Int64Range(0, view.Count()-1).Draw(t, "start")
		var want []byte
		for position := range rapid.Int64Range(0, view.Count()-start).Draw(t, "count") {
			element := view
			for _, i := range view.Unravel(start + position) {
				element = element.Slice(i)
			}
			want = append(want, mem.Data[element.Addr:][:2]...)
		}
		got := make([]byte, len(want))
		if err := view.ReadPacked(got, start); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}
