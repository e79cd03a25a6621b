// Package typestest holds decoders to their promise: whatever memory holds, rows are few, short and quick.
package typestest

import (
	"context"
	"encoding/binary"
	"errors"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

// Brief is a task that gives up on a long scan, as a user would.
type Brief struct{}

// Run implements types.Task.
func (Brief) Run(_ string, work func(context.Context, func(float64)) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	return work(ctx, func(float64) {})
}

// metered is garbage that counts what is read of it.
type metered struct {
	types.Bytes
	read *int
}

func (m metered) ReadMemory(buf []byte, addr uint64) error {
	if m.read != nil {
		*m.read += len(buf) + 1
	}
	return m.Bytes.ReadMemory(buf, addr)
}

// mostRead bounds the bytes read for one row and its children.
const mostRead = 4 << 20

// explore opens a value, then the child that each of some numbers picks.
func explore(t rapid.TB, typ types.Type, data, path []byte) {
	mem := &metered{Bytes: types.Bytes{Data: data}}
	node := types.Root("x", "x", typ.At(mem, 0))
	for _, choice := range append(path, 0) {
		read := 0
		if mem.read = &read; node.Name == "[stats]" { // which reads it all, on several cores
			mem.read = nil
		}
		children, err := node.Children(types.Client{}, types.Page{Task: Brief{}})
		if err != nil && !errors.Is(err, context.DeadlineExceeded) || len(children) > 128 {
			t.Fatalf("%d rows: %v", len(children), err)
		}
		if text := types.Summary(node.Value, types.Style{}); utf8.RuneCountInString(text) > types.RowWidth || read > mostRead {
			t.Fatalf("%d bytes were read for %s", read, text)
		}
		if len(children) == 0 {
			return
		}
		node = children[int(choice)%len(children)]
	}
}

func pack(words ...int64) (data []byte) {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, uint64(word))
	}
	return data
}

// Check tries seeded garbage.
func Check(t *testing.T, all []types.Type) {
	// Small numbers make plausible lengths, and pointers that lead somewhere.
	word := rapid.OneOf(rapid.SampledFrom([]int64{0, 1, 4, 8, 8, 16, 24, -1, 1 << 40}), rapid.Int64())
	testenv.Check(t, func(t *rapid.T) {
		data, path := pack(rapid.SliceOfN(word, 32, 32).Draw(t, "words")...), rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "path")
		for _, typ := range all {
			explore(t, typ, data, path)
		}
	})
}

// Fuzz starts from pointers that go round in a circle, and from huge lengths.
func Fuzz(f *testing.F, all []types.Type) {
	for i := range all {
		f.Add(uint8(i), pack(8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8), uint32(0))
		f.Add(uint8(i), pack(16, 16, 1<<40, 8, 0, 1<<30, 1<<20, 0, 0, -1, -1, -1), uint32(0xff_01_00_63))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte, path uint32) {
		explore(t, all[int(which)%len(all)], data[:min(len(data), 4096)], binary.LittleEndian.AppendUint32(nil, path))
	})
}
