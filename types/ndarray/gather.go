package ndarray

import (
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// gather repeats a view at the sums of some arrays of offsets, whose axes go in at a place among its own.
func gather(row types.Strided, parts []types.Numbers, place int) (_ types.Strided, err error) {
	offsets := parts[0]
	for _, part := range parts[1:] {
		if offsets, err = Apply("add", offsets, part); err != nil {
			return row, err
		}
	}
	picked := len(offsets.Shape)
	result, err := compute(row.Element, slices.Concat(offsets.Shape, row.Shape), gatherer{row, offsets}.fill, row, offsets.Strided)
	order := Axes(len(result.Shape))
	return Permute(result, slices.Concat(order[picked:picked+place], order[:picked], order[picked+place:])), err
}

type gatherer struct {
	row     types.Strided
	offsets types.Numbers
}

func (g gatherer) fill(buf []byte, position int64) error {
	size, length := int64(g.row.Element.Size()), g.row.Count()
	first, last := position/length, (position+int64(len(buf))/size-1)/length
	scratch := types.Borrow(8 * (last - first + 1))
	defer scratch.Return()
	if err := g.offsets.ReadPacked(scratch.Data, first); err != nil {
		return err
	}
	for offsets, skipped := As[int64](scratch.Data), position%length; len(offsets) > 0; skipped = 0 {
		rows, err := 1, error(nil)
		bytes := min(int64(len(buf)), (length-skipped)*size)
		if bytes == length*size && IsContiguous(g.row) {
			rows, err = g.readNeighbours(buf, offsets[:int64(len(buf))/bytes], bytes)
		} else {
			row := g.row
			row.Addr += uint64(offsets[0])
			err = row.ReadPacked(buf[:bytes], skipped)
		}
		if err != nil {
			return err
		}
		buf, offsets = buf[int64(rows)*bytes:], offsets[rows:]
	}
	return nil
}

// readNeighbours reads at once the first rows, for as long as each lies a little beyond the last.
func (g gatherer) readNeighbours(buf []byte, offsets []int64, bytes int64) (rows int, err error) {
	const widestGap, longestSpan = 4000, 256 << 10
	for rows = 1; rows < len(offsets); rows++ {
		if uint64(offsets[rows]-offsets[rows-1]) > uint64(bytes+widestGap) || offsets[rows]-offsets[0] > longestSpan {
			break
		}
	}
	span := types.Borrow(offsets[rows-1] - offsets[0] + bytes)
	defer span.Return()
	err = g.row.Memory.ReadMemory(span.Data, g.row.Addr+uint64(offsets[0]))
	for i, offset := range offsets[:rows] {
		copy(buf[int64(i)*bytes:][:bytes], span.Data[offset-offsets[0]:])
	}
	return rows, err
}

// Stack joins arrays of one shape along a new first axis.
func Stack(dtype types.DType, parts []types.Numbers) (types.Numbers, error) {
	views := make([]types.Strided, len(parts))
	for i, part := range parts {
		cast, err := Cast(part, dtype)
		if err != nil {
			return cast, err
		}
		views[i] = cast.Strided
	}
	length, size := views[0].Count(), int64(dtype.Size)
	result, err := compute(elementOf(dtype), slices.Concat([]int64{int64(len(parts))}, views[0].Shape), func(buf []byte, position int64) error {
		for len(buf) > 0 {
			count := min(length-position%length, int64(len(buf))/size)
			if err := views[position/length].ReadPacked(buf[:count*size], position%length); err != nil {
				return err
			}
			buf, position = buf[count*size:], position+count
		}
		return nil
	}, views...)
	return types.Numbers{Strided: result, DType: dtype}, err
}
