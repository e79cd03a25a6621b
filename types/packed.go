package types

import (
	"cmp"
	"slices"
)

// Reading a few unwanted bytes costs less than a system call for each element. A gap is shorter
// than a page, so it cannot hide one that is unmapped.
const (
	widestGap   = 4000
	longestSpan = 256 << 10
)

// Interval is the positions from Start up to End.
type Interval struct{ Start, End int64 }

// Len is the number of positions.
func (i Interval) Len() int64 { return i.End - i.Start }

// ReadPacked fills a buffer with whole elements in C order, from the one at a position in that order.
// The elements must exist. It is safe for concurrent use if the Memory is.
func (s Strided) ReadPacked(buf []byte, position int64) error {
	count := int64(len(buf)) / max(int64(s.Element.Size()), 1)
	return s.ReadTile(buf, 0, Interval{0, 1}, Interval{position, position + count})
}

// ReadTile takes the view for a matrix, whose rows are numbered by its first axes and whose columns
// by the rest. It packs a part of that, reading in the order of memory whatever the strides are.
func (s Strided) ReadTile(buf []byte, rowAxes int, rows, columns Interval) error {
	size := int64(s.Element.Size())
	reader := boxReader{s.Memory, buf, size}
	for _, row := range cut(box{from: s.Addr}, s.Shape[:rowAxes], s.Strides[:rowAxes], rows, size*columns.Len()) {
		for _, part := range cut(row, s.Shape[rowAxes:], s.Strides[rowAxes:], columns, size) {
			if err := reader.read(part.inMemoryOrder()); err != nil {
				return err
			}
		}
	}
	return nil
}

// box is a regular block of elements, on its way from an address to an offset in a buffer.
type box struct {
	from uint64
	to   int64
	axes []boxAxis
}

type boxAxis struct{ length, fromStride, toStride int64 }

// cut covers some positions in C order with boxes. Each position takes unit bytes of the buffer.
func cut(base box, shape, strides []int64, wanted Interval, unit int64) (boxes []box) {
	if len(shape) == 0 {
		return []box{base}[:wanted.Len()]
	}
	inner := Strided{Shape: shape[1:]}.Count()
	for at := wanted.Start; at < wanted.End; {
		part := box{base.from + uint64(at/inner*strides[0]), base.to + (at-wanted.Start)*unit, slices.Clone(base.axes)}
		if skipped := at % inner; skipped > 0 || wanted.End-at < inner {
			count := min(inner-skipped, wanted.End-at)
			boxes = append(boxes, cut(part, shape[1:], strides[1:], Interval{skipped, skipped + count}, unit)...)
			at += count
			continue
		}
		whole := slices.Concat([]int64{(wanted.End - at) / inner}, shape[1:])
		for axis, toStride := range Contiguous(uint64(unit), whole) {
			part.axes = append(part.axes, boxAxis{whole[axis], strides[axis], toStride})
		}
		boxes, at = append(boxes, part), at+whole[0]*inner
	}
	return boxes
}

// inMemoryOrder makes the axes run upwards, the widest first, and joins those that it can.
func (b box) inMemoryOrder() box {
	axes := slices.DeleteFunc(b.axes, func(a boxAxis) bool { return a.length == 1 })
	for i, a := range axes {
		if a.fromStride < 0 {
			b.from, b.to = b.from+uint64((a.length-1)*a.fromStride), b.to+(a.length-1)*a.toStride
			axes[i] = boxAxis{a.length, -a.fromStride, -a.toStride}
		}
	}
	slices.SortStableFunc(axes, func(x, y boxAxis) int { return cmp.Compare(uint64(y.fromStride), uint64(x.fromStride)) })
	b.axes = axes[:0]
	for _, a := range axes {
		if last := len(b.axes) - 1; last >= 0 && b.axes[last].fromStride == a.length*a.fromStride && b.axes[last].toStride == a.length*a.toStride {
			a.length, b.axes = a.length*b.axes[last].length, b.axes[:last]
		}
		b.axes = append(b.axes, a)
	}
	return b
}

// span gives the bytes from the first element to the end of the last, unless a gap is too wide.
func (b box) span(size int64) (span int64, dense bool) {
	span = size
	for _, a := range slices.Backward(b.axes) {
		if uint64(a.fromStride) > uint64(min(span+widestGap, longestSpan)) {
			return 0, false
		}
		span += (a.length - 1) * a.fromStride
	}
	return span, true
}

type boxReader struct {
	mem  Memory
	buf  []byte
	size int64
}

func (r boxReader) isRun(axes []boxAxis) bool {
	return len(axes) == 1 && axes[0].fromStride == r.size && axes[0].toStride == r.size
}

func (r boxReader) read(b box) error {
	if len(b.axes) == 0 {
		return r.mem.ReadMemory(r.buf[b.to:][:r.size], b.from)
	}
	outer := b.axes[0]
	span, dense := b.span(r.size)
	switch {
	case r.isRun(b.axes):
		return r.mem.ReadMemory(r.buf[b.to:][:span], b.from)
	case dense && span <= longestSpan:
		scratch := Borrow(span)
		defer scratch.Return()
		err := r.mem.ReadMemory(scratch.Data, b.from)
		r.scatter(scratch.Data, b.to, b.axes)
		return err
	}
	step := int64(1)
	if dense {
		step = max(outer.length/(span/longestSpan+2), 1)
	}
	for i := int64(0); i < outer.length; i += step {
		part := box{b.from + uint64(i*outer.fromStride), b.to + i*outer.toStride, b.axes[1:]}
		if length := min(step, outer.length-i); length > 1 {
			part.axes = slices.Concat([]boxAxis{{length, outer.fromStride, outer.toStride}}, part.axes)
		}
		if err := r.read(part); err != nil {
			return err
		}
	}
	return nil
}

func (r boxReader) scatter(source []byte, to int64, axes []boxAxis) {
	a := axes[0]
	switch {
	case len(axes) > 1:
		for i := range a.length {
			r.scatter(source[i*a.fromStride:], to+i*a.toStride, axes[1:])
		}
	case r.isRun(axes):
		copy(r.buf[to:], source[:a.length*r.size])
	case r.size == 8: // a copy of known size is one instruction
		for i := range a.length {
			*(*[8]byte)(r.buf[to+i*a.toStride:]) = [8]byte(source[i*a.fromStride:])
		}
	case r.size == 4:
		for i := range a.length {
			*(*[4]byte)(r.buf[to+i*a.toStride:]) = [4]byte(source[i*a.fromStride:])
		}
	default:
		for i := range a.length {
			copy(r.buf[to+i*a.toStride:][:r.size], source[i*a.fromStride:])
		}
	}
}
