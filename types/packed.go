package types

// Reading a few unwanted bytes costs less than a system call for each element.
const (
	widestGap   = 4096
	longestSpan = 256 << 10
)

// ReadPacked fills a buffer with whole elements in C order, from the one at a position in that order.
// The elements must exist. It is safe for concurrent use if the Memory is.
func (s Strided) ReadPacked(buf []byte, position int64) error {
	s = s.merged()
	size, last := int64(s.Element.Size()), len(s.Shape)-1
	var span []byte
	for indexes := s.Unravel(position); len(buf) > 0; {
		addr := s.Addr
		for axis, i := range indexes {
			addr += uint64(i * s.Strides[axis])
		}
		stride, count := s.Strides[last], min(s.Shape[last]-indexes[last], int64(len(buf))/size)
		var err error
		switch reach := max(stride, -stride); {
		case stride == size:
			err = s.Memory.ReadMemory(buf[:count*size], addr)
		case reach > widestGap || reach < 0:
			count, err = 1, s.Memory.ReadMemory(buf[:size], addr)
		default:
			count = min(count, longestSpan/max(reach, 1))
			first, length := max(-stride, 0)*(count-1), reach*(count-1)+size
			if int64(len(span)) < length {
				span = make([]byte, length)
			}
			err = s.Memory.ReadMemory(span[:length], addr-uint64(first))
			for i := range count {
				copy(buf[i*size:(i+1)*size], span[first+i*stride:])
			}
		}
		if err != nil {
			return err
		}
		buf, indexes[last] = buf[count*size:], indexes[last]+count
		for axis := last; axis > 0 && indexes[axis] == s.Shape[axis]; axis-- {
			indexes[axis], indexes[axis-1] = 0, indexes[axis-1]+1
		}
	}
	return nil
}

// merged gives the same elements in the same order, on as few axes as it can, and at least one.
func (s Strided) merged() Strided {
	shape, strides := []int64{1}, []int64{int64(s.Element.Size())}
	for axis, length := range s.Shape {
		switch last := len(shape) - 1; {
		case length == 1:
		case shape[last] == 1 || strides[last] == length*s.Strides[axis]:
			shape[last], strides[last] = shape[last]*length, s.Strides[axis]
		default:
			shape, strides = append(shape, length), append(strides, s.Strides[axis])
		}
	}
	s.Shape, s.Strides = shape, strides
	return s
}
