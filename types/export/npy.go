package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/dap-numba/dap-numba/types/grid"
)

// writeNPY uses version 1.0 of NumPy's format.
func writeNPY(out io.Writer, array grid.Array, work grid.Work) (string, error) {
	const (
		magic     = "\x93NUMPY\x01\x00"
		alignment = 64
	)
	if !array.IsNumeric() {
		return "", grid.ErrNotNumeric
	}
	header := fmt.Sprintf("{'descr': '<%c%d', 'fortran_order': False, 'shape': (", array.DType.Kind, array.DType.Size)
	for _, length := range array.Shape {
		header += fmt.Sprint(length, ",")
	}
	header += ")}"
	header += strings.Repeat(" ", alignment-1-(len(magic)+2+len(header))%alignment) + "\n"
	write := func(data []byte) error {
		_, err := out.Write(data)
		return err
	}
	if err := write(append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...)); err != nil {
		return "", err
	}
	return "", array.Scan(work, write)
}
