package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

// dtype is a type as a .npy file has it.
type dtype struct {
	// descr is a Python literal.
	descr string
	// pieces are the bytes of the program's value that make up the file's, in order.
	pieces []piece
}

type piece struct{ offset, size uint64 }

func (d *dtype) take(offset, size uint64) {
	if last := len(d.pieces) - 1; last >= 0 && d.pieces[last].offset+d.pieces[last].size == offset {
		d.pieces[last].size += size
		return
	}
	d.pieces = append(d.pieces, piece{offset, size})
}

// takeEach takes an element's pieces for each of a block's.
func (d *dtype) takeEach(element dtype, block types.Strided, offset uint64) {
	for position := range block.Count() {
		start := offset
		for axis, i := range block.Unravel(position) {
			start += uint64(i * block.Strides[axis])
		}
		for _, own := range element.pieces {
			d.take(start+own.offset, own.size)
		}
	}
}

func numberDescr(number types.DType) string { return fmt.Sprintf("'<%c%d'", number.Kind, number.Size) }

// dtypeOf takes a type that is no block. The name is for an error.
func dtypeOf(t types.Type, name string) (dtype, error) {
	whole := []piece{{0, t.Size()}}
	if parts := types.PartsOf(t); parts != nil {
		return recordDType(parts, t.Size())
	}
	if number, ok := (grid.Column{Type: t}).Number(); ok {
		return dtype{numberDescr(number.DType), whole}, nil
	}
	if stored, ok := t.(types.NumPyType); ok && stored.TypeString() != "" {
		return dtype{strconv.QuoteToASCII(stored.TypeString()), whole}, nil
	}
	return dtype{}, fmt.Errorf("a .npy file cannot hold the field %.80q, whose type NumPy lacks: save the array as CSV", name)
}

// recordDType keeps the offsets and the size where it can. The format has no way to put fields out of
// order or over one another, so those follow the field before.
func recordDType(parts []types.Part, size uint64) (record dtype, err error) {
	var fields []string
	var end uint64
	padTo := func(offset uint64) {
		if offset > end {
			fields = append(fields, fmt.Sprintf("('', '|V%d')", offset-end))
			record.take(end, offset-end)
		}
	}
	for _, part := range parts {
		if part.Offset > size || part.Type.Size() > size-part.Offset {
			return record, fmt.Errorf("the field %.80q does not lie within its record: save the array as CSV", part.Name)
		}
		block := types.BlockOf(part.Type)
		element, err := dtypeOf(block.Element, part.Name)
		if err != nil {
			return record, err
		}
		padTo(part.Offset)
		fields = append(fields, fmt.Sprintf("(%s, %s, %s)", strconv.QuoteToASCII(part.Name), element.descr, tupleOf(block.Shape)))
		record.takeEach(element, block, part.Offset)
		end = max(end, part.Offset+uint64(block.Count())*block.Element.Size())
	}
	padTo(size)
	record.descr = "[" + strings.Join(fields, ", ") + "]"
	return record, nil
}

func tupleOf(lengths []int64) string {
	text := "("
	for _, length := range lengths {
		text += fmt.Sprint(length, ",")
	}
	return text + ")"
}
