package types

import (
	"strconv"
	"strings"
)

// Strided is a view of equally spaced elements along any number of axes. It reads nothing until an
// element is asked for.
type Strided struct {
	Memory  Memory
	Addr    uint64 // of the first element
	Element Type
	Shape   []int64
	Strides []int64 // in bytes; zero and negative are allowed
}

// Contiguous gives the strides of elements packed in C order.
func Contiguous(elementSize uint64, shape []int64) []int64 {
	strides := make([]int64, len(shape))
	stride := int64(elementSize)
	for axis := len(shape) - 1; axis >= 0; axis-- {
		strides[axis] = stride
		stride *= shape[axis]
	}
	return strides
}

// Len is the length of the first axis, or 0 if there is none.
func (s Strided) Len() int64 {
	if len(s.Shape) == 0 {
		return 0
	}
	return s.Shape[0]
}

// Slice fixes the index on the first axis.
func (s Strided) Slice(i int64) Strided {
	s.Addr += uint64(i * s.Strides[0])
	s.Shape, s.Strides = s.Shape[1:], s.Strides[1:]
	return s
}

// First is the element at Addr.
func (s Strided) First() Value { return s.Element.At(s.Memory, s.Addr) }

// FormatElements writes nested lists, such as [[0.0, 1.0, …], …].
func (s Strided) FormatElements(line *Line) {
	if len(s.Shape) == 0 {
		s.First().Format(line)
		return
	}
	line.List("[", "]", s.Len(), func(i int64) { s.Slice(i).FormatElements(line) })
}

// FormatAs writes the element type's name and the shape, then the elements.
func (s Strided) FormatAs(line *Line, elementName string) {
	lengths := make([]string, len(s.Shape))
	for axis, length := range s.Shape {
		lengths[axis] = strconv.FormatInt(length, 10)
	}
	line.Text(elementName + "[" + strings.Join(lengths, ", ") + "] ")
	s.FormatElements(line)
}

// Embedded is a value with a briefer form for use inside another's line.
type Embedded interface{ FormatEmbedded(*Line) }

// FormatMember writes a member of a record or structure.
func FormatMember(line *Line, member Value) {
	if embedded, ok := member.(Embedded); ok {
		embedded.FormatEmbedded(line)
	} else {
		member.Format(line)
	}
}
