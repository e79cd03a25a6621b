package images

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/stats"
	"github.com/dap-numba/dap-numba/vectors"
)

// pixels is an image's array, or one slice or channel of it.
type pixels struct{ types.Strided }

func (p pixels) TypeName() string {
	name := p.Element.Name()
	for _, length := range p.Shape {
		name += fmt.Sprintf("[%d]", length)
	}
	return name
}

func (p pixels) Format(line *types.Line) {
	line.Text(p.TypeName() + " ")
	p.FormatElements(line)
}

// Item gives a row as an array of C, which expressions can slice.
func (p pixels) Item(i int64) types.Value {
	switch inner := p.Slice(i); {
	case len(inner.Shape) == 0:
		return inner.First()
	case len(inner.Shape) == 1 && inner.Strides[0] == int64(inner.Element.Size()):
		return c.ArrayOf(inner.Element, inner.Len()).At(inner.Memory, inner.Addr)
	default:
		return pixels{inner}
	}
}

func (p pixels) Index(i int64) (types.Value, error) {
	if i < 0 || i >= p.Len() {
		return nil, fmt.Errorf("index %d is outside a %s", i, p.TypeName())
	}
	return p.Item(i), nil
}

// Attribute takes x, y, z or w for one channel of every pixel, which can be saved as a heat map.
func (p pixels) Attribute(name string) (types.Value, bool) {
	vector, isVector := p.Element.(vectors.Type)
	lane := slices.Index([]string{"x", "y", "z", "w"}, name)
	if !isVector || lane < 0 || lane >= vector.Lanes {
		return nil, false
	}
	p.Element = vector.Element
	p.Addr += uint64(lane) * vector.Element.Size()
	return p, true
}

func (p pixels) Fields() []types.Field {
	numbers, _ := p.Numbers() // every format's pixel is numeric
	subject := stats.Subject{Numbers: numbers}
	if vector, ok := p.Element.(vectors.Type); ok {
		subject.Lanes = vectors.Vector{Type: vector, Memory: types.Bytes{}}.Fields() // only the names are wanted
	}
	subject.Index = func(indexes []int64) (text string) {
		for i, index := range indexes {
			if i < len(p.Shape) {
				text += types.IndexName(index)
			} else {
				text += subject.Lanes[index].Access
			}
		}
		return text
	}
	return []types.Field{stats.Row(subject)}
}

// image is all the pixels, with their format.
type image struct {
	pixels
	typ    imageType
	format format
}

func (v image) TypeName() string { return v.typ.Label }

// Format gives the size with the width first, as the host did.
func (v image) Format(line *types.Line) {
	var lengths []string
	for _, length := range slices.Backward(v.Shape) {
		lengths = append(lengths, strconv.FormatInt(length, 10))
	}
	line.Text(fmt.Sprintf("%s %s %s ", strings.Join(lengths, "×"), v.format.order, v.format.dataType))
	v.FormatElements(line)
}

func (v image) Fields() []types.Field {
	info := types.Group{Summary: v.pixels.TypeName(), Members: v.properties()}
	return append([]types.Field{{Name: "[info]", Value: info}}, v.pixels.Fields()...)
}

func (v image) Attribute(name string) (types.Value, bool) {
	if property, ok := types.Lookup(v.properties(), name); ok {
		return property, true
	}
	return v.pixels.Attribute(name)
}

func (v image) properties() (fields []types.Field) {
	add := func(name string, value types.Value) {
		fields = append(fields, types.Field{Name: name, Access: "." + name, Value: value})
	}
	for i, a := range slices.Backward(v.typ.axes) {
		add(string(a), vectors.Integer(vectors.Int, uint64(v.Shape[i])).Value())
	}
	add("channel_order", types.Text{Text: v.format.order})
	add("channel_data_type", types.Text{Text: v.format.dataType})
	for i, a := range slices.Backward(v.typ.axes) {
		pitch := vectors.Integer(vectors.Int, uint64(v.Strides[i])).Value()
		switch a {
		case height:
			add("row_pitch", pitch)
		case depth, arraySize:
			add("slice_pitch", pitch)
		}
	}
	return fields
}
