package c

import (
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// Array is an array of known length. One with several dimensions is an Array of Arrays.
type Array struct {
	Label   string
	Element types.Type
	Length  int64
}

// ArrayOf names an array after its element.
func ArrayOf(element types.Type, length int64) Array {
	name := strings.NewReplacer("const ", "", "volatile ", "").Replace(element.Name())
	at := strings.Index(name+"[", "[")
	return Array{fmt.Sprintf("%s[%d]%s", name[:at], length, name[at:]), element, length}
}

// Name implements types.Type.
func (t Array) Name() string { return t.Label }

// Size implements types.Type.
func (t Array) Size() uint64 { return uint64(t.Length) * t.Element.Size() }

// At implements types.Type.
func (t Array) At(mem types.Memory, addr uint64) types.Value { return array{t, mem, addr} }

// NumbersAt implements types.NumericType.
func (t Array) NumbersAt(mem types.Memory, addr uint64) (types.Numbers, bool) {
	return types.Strided{Memory: mem, Addr: addr, Element: t.Element, Shape: []int64{t.Length}, Strides: []int64{int64(t.Element.Size())}}.Numbers()
}

type array struct {
	typ  Array
	mem  types.Memory
	addr uint64
}

func (v array) TypeName() string { return v.typ.Label }
func (v array) Len() int64       { return v.typ.Length }

func (v array) Numbers() (types.Numbers, bool) { return v.typ.NumbersAt(v.mem, v.addr) }

// Fields leaves out [stats] for a string.
func (v array) Fields() []types.Field {
	if isChar(v.typ.Element) {
		return nil
	}
	return statsRow(v, v.typ.Element)
}

func (v array) Pointer() PointerValue { return PointerTo(v.typ.Element).To(v.mem, v.addr) }

func (v array) Location() (types.Type, types.Place) {
	return v.typ, types.Place{Memory: v.mem, Addr: v.addr}
}

func (v array) Item(i int64) types.Value {
	return v.typ.Element.At(v.mem, v.addr+uint64(i)*v.typ.Element.Size())
}

func (v array) Index(i int64) (types.Value, error) {
	if i < 0 || i >= v.Len() {
		return nil, fmt.Errorf("index %d is outside an array of length %d", i, v.Len())
	}
	return v.Item(i), nil
}

func (v array) Format(line *types.Line) {
	if !isChar(v.typ.Element) {
		line.Text(v.typ.Label + " ")
	}
	v.FormatEmbedded(line)
}

func (v array) FormatEmbedded(line *types.Line) {
	if isChar(v.typ.Element) {
		formatString(line, v.mem, v.addr, v.Len())
		return
	}
	v.formatItems(line)
}

func (v array) formatItems(line *types.Line) {
	line.List("[", "]", v.Len(), func(i int64) { types.FormatMember(line, v.Item(i)) })
}

// Unsized is an array whose length is not recorded, such as a flexible member. It is shown as a
// pointer to its first element.
type Unsized struct{ Pointer }

// Size implements types.Type.
func (Unsized) Size() uint64 { return 0 }

// At implements types.Type.
func (t Unsized) At(mem types.Memory, addr uint64) types.Value { return t.To(mem, addr) }
