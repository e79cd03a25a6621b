package c

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

// Slice is equally spaced elements along one axis: some of an array's, or ones that an expression computes.
// It shows as an array does, but never decays to a pointer.
type Slice struct{ types.Strided }

// TypeName implements types.Value.
func (v Slice) TypeName() string { return ArrayOf(v.Element, v.Len()).Label }

// Item implements types.Sequence.
func (v Slice) Item(i int64) types.Value { return v.Slice(i).First() }

// Index implements types.Indexer.
func (v Slice) Index(i int64) (types.Value, error) {
	if i < 0 || i >= v.Len() {
		return nil, fmt.Errorf("index %d is outside a slice of length %d", i, v.Len())
	}
	return v.Item(i), nil
}

func (v Slice) isString() bool { return isChar(v.Element) && v.Strides[0] == 1 }

// Fields leaves out [stats] for a string.
func (v Slice) Fields() []types.Field {
	if v.isString() {
		return nil
	}
	return statsRow(v, v.Element)
}

// Format implements types.Value.
func (v Slice) Format(line *types.Line) {
	if v.isString() {
		formatString(line, v.Memory, v.Addr, v.Len())
		return
	}
	line.Text(v.TypeName() + " ")
	line.List("[", "]", v.Len(), func(i int64) { types.FormatMember(line, v.Item(i)) })
}
