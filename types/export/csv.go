package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

// longestCell is far beyond what a spreadsheet holds.
const longestCell = 1 << 20

// writeCSV makes the last axis the columns, unless it is the only one. It does not use encoding/csv,
// which needs a whole row in memory.
func writeCSV(out io.Writer, array grid.Array, work grid.Work) (note string, err error) {
	columns, rank := int64(1), len(array.Shape)
	if rank > 1 {
		columns = array.Shape[rank-1]
	}
	if rank > 2 {
		note = fmt.Sprintf("the first %d axes are joined into rows", rank-1)
	}
	var written int64
	return note, array.EachText(work, longestCell, func(text string) error {
		switch {
		case !array.IsNumeric():
			text = quote(text)
		case array.DType.Kind == types.KindBool:
			text = truths[text]
		}
		separator := ","
		if written++; written%columns == 0 {
			separator = "\n"
		}
		_, err := io.WriteString(out, text+separator)
		return err
	})
}

// truths are what numpy.loadtxt can read.
var truths = map[string]string{"False": "0", "True": "1"}

// quote keeps text in one cell, and keeps a spreadsheet from running it as a formula.
func quote(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
