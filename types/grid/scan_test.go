package grid

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

func bytesIn(mem types.Memory, addr uint64, shape, strides []int64) Array {
	view := types.Strided{Memory: mem, Addr: addr, Element: types.IntType{Layout: types.Layout{Bytes: 1}}, Shape: shape, Strides: strides}
	numbers, _ := view.Numbers()
	return Array{numbers}
}

func TestBlocksJoinUpInOrder(t *testing.T) {
	mem := types.Bytes{Data: make([]byte, 1<<23)}
	for i := range mem.Data {
		mem.Data[i] = byte(i * i >> 5)
	}
	testenv.Check(t, func(t *rapid.T) {
		shape := rapid.Permutation(rapid.SampledFrom([][]int64{{}, {5}, {2, 1, 3}, {3, 500, 400}, {2, blockLength + 1}}).Draw(t, "lengths")).Draw(t, "shape")
		strides := rapid.SliceOfN(rapid.SampledFrom([]int64{0, 1, -1, 3, -7}), len(shape), len(shape)).Draw(t, "strides")
		array := bytesIn(mem, 1<<22, shape, strides)
		from := rapid.Int64Range(0, array.Count()).Draw(t, "from")
		to := array.Count() - rapid.Int64Range(0, array.Count()-from).Draw(t, "spared")
		want, got := make([]byte, to-from), []byte{}
		err := errors.Join(array.ReadPacked(want, from), array.scanRange(Work{context.Background(), func(float64) {}}, from, to, func(data []byte) error {
			got = append(got, data...)
			return nil
		}))
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("the %d bytes read differ from the %d there: %v", len(got), len(want), err)
		}
	})
}

func TestTransposedBlocksJoinUpInOrder(t *testing.T) {
	const rows, columns = 3001, 2999 // more than a block
	mem := types.Bytes{Data: make([]byte, rows*columns)}
	for i := range mem.Data {
		mem.Data[i] = byte(i % 251)
	}
	position := 0
	err := bytesIn(mem, 0, []int64{rows, columns}, []int64{1, rows}).Scan(Work{t.Context(), func(float64) {}}, func(data []byte) error {
		for _, got := range data {
			if want := mem.Data[position%columns*rows+position/columns]; got != want {
				t.Fatalf("element %d is %d, not %d", position, got, want)
			}
			position++
		}
		return nil
	})
	if err != nil || position != rows*columns {
		t.Errorf("read %d elements: %v", position, err)
	}
}

func TestEndlessScanCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := bytesIn(types.Bytes{Data: []byte{1}}, 0, []int64{1 << 50}, []int64{0})
	if _, err := endless.Histogram(Work{ctx, func(float64) { cancel() }}, 8); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
