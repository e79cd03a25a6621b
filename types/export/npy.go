package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

func writeNPY(out io.Writer, array grid.Array, work grid.Work) (string, error) {
	element, err := elementOf(array)
	if err != nil {
		return "", err
	}
	if _, err := out.Write(npyHeader(element.descr, array.Shape)); err != nil {
		return "", err
	}
	size := array.Element.Size()
	isAsStored := slices.Equal(element.pieces, []piece{{0, size}})
	return "", array.Scan(work, func(data []byte) error {
		if !isAsStored {
			data = rearranged(data, size, element.pieces)
		}
		_, err := out.Write(data)
		return err
	})
}

func elementOf(array grid.Array) (dtype, error) {
	switch {
	case array.IsNumeric():
		return dtype{numberDescr(array.DType), []piece{{0, array.DType.Size}}}, nil
	case types.PartsOf(array.Element) == nil:
		return dtype{}, grid.ErrNotNumeric
	}
	return dtypeOf(array.Element, "")
}

func rearranged(data []byte, size uint64, pieces []piece) (result []byte) {
	for record := range slices.Chunk(data, int(size)) {
		for _, part := range pieces {
			result = append(result, record[part.offset:][:part.size]...)
		}
	}
	return result
}

// npyHeader uses version 1.0 of NumPy's format, or 2.0 if there are too many fields for that.
func npyHeader(descr string, shape []int64) []byte {
	const alignment = 64
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s}", descr, tupleOf(shape))
	magic, lengthSize := "\x93NUMPY\x01\x00", 2
	if len(text) > math.MaxUint16-alignment {
		magic, lengthSize = "\x93NUMPY\x02\x00", 4
	}
	text += strings.Repeat(" ", alignment-1-(len(magic)+lengthSize+len(text))%alignment) + "\n"
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(text)))[:lengthSize]
	return slices.Concat([]byte(magic), length, []byte(text))
}
