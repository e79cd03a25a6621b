package stats

import (
	"errors"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// Nonzero gives the positions, in C order, of the numbers that are true. It counts them first, part by
// part, so that it can refuse too many, and so that each core knows where to write.
func (s *Scanner) Nonzero(numbers types.Numbers) (types.Numbers, error) {
	const mostParts = 4096
	truths, err := ndarray.Cast(numbers, ndarray.Bool)
	if err != nil {
		return truths, err
	}
	partLength := max(numbers.Count()/mostParts, ndarray.BlockLength)
	starts := make([]int64, numbers.Count()/partLength+2)
	err = s.eachBlock(truths, partLength, func(part, _ int64, block []byte) {
		count := int64(0)
		for _, truth := range block {
			count += int64(min(truth, 1))
		}
		starts[part+1] += count
	})
	if err != nil {
		return truths, err
	}
	for part := range starts[1:] {
		starts[part+1] += starts[part]
	}
	total := starts[len(starts)-1]
	data, err := s.allocate(total, ndarray.Int64.Size)
	if err != nil {
		return truths, err
	}
	rooms := make([][]int64, len(starts)-1)
	for part := range rooms {
		rooms[part] = ndarray.As[int64](data)[starts[part]:starts[part]:starts[part+1]]
	}
	if total > 0 {
		err = s.eachBlock(truths, partLength, func(part, position int64, block []byte) {
			room := rooms[part]
			for i, truth := range block {
				if truth != 0 {
					room = append(room, position+int64(i))
				}
			}
			rooms[part] = room
		})
	}
	for part, room := range rooms {
		if err == nil && int64(len(room)) != starts[part+1]-starts[part] {
			err = errors.New("the array changed while it was being read")
		}
	}
	return ndarray.Hold(ndarray.Int64, []int64{total}, data), err
}

// eachBlock visits the blocks of each part in order, and several parts at once.
func (s *Scanner) eachBlock(truths types.Numbers, partLength int64, visit func(part, position int64, block []byte)) error {
	count := truths.Count()
	return s.run("Search", count, func(pass *scan) error {
		_, err := divide(pass, types.Interval{End: count/partLength + 1}, 1, func(part types.Interval) (none struct{}, err error) {
			scratch := types.Borrow(min(count, ndarray.BlockLength))
			defer scratch.Return()
			for at, end := part.Start*partLength, min(part.End*partLength, count); at < end; at += ndarray.BlockLength {
				block := scratch.Data[:min(end-at, ndarray.BlockLength)]
				if err := errors.Join(pass.ctx.Err(), truths.ReadPacked(block, at)); err != nil {
					return none, err
				}
				visit(part.Start, at, block)
				pass.advance(int64(len(block)))
			}
			return none, nil
		}, func(none, _ struct{}) struct{} { return none })
		return err
	})
}
