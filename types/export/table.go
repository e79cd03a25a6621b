package export

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/grid"
	"github.com/dap-numba/dap-numba/types/numba"
)

// plainName needs no quotes.
var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_.\[\]]*$`)

// writeTable gives each record a row, under a header.
func writeTable(out io.Writer, array grid.Array, work grid.Work) (note string, err error) {
	columns := array.Columns()
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = column.Name
		if !plainName.MatchString(column.Name) {
			cells[i] = quote(column.Name)
		}
		if number, ok := column.Number(); ok { // an enumeration or a character is written as its number
			columns[i].Type = number.Element
		}
	}
	writeRow := func() error {
		_, err := io.WriteString(out, strings.Join(cells, ",")+"\n")
		return err
	}
	if err := writeRow(); err != nil {
		return "", err
	}
	if rank := len(array.Shape); rank > 1 {
		note = fmt.Sprintf("the %d axes are joined into rows", rank)
	}
	return note, array.Scan(work, func(data []byte) error {
		for record := range slices.Chunk(data, int(array.Element.Size())) {
			// A pointer in the record leads back to the program's memory.
			const base = 0xfeed << 48 // outside every process
			var mem types.Memory = types.Overlay{Top: types.Bytes{Base: base, Data: record}, Rest: array.Memory}
			for i, column := range columns {
				cells[i] = cellOf(column, column.Type.At(mem, base+column.Offset))
			}
			if err := writeRow(); err != nil {
				return err
			}
		}
		return nil
	})
}

func cellOf(column grid.Column, value types.Value) string {
	text := numba.Str(value, longestCell)
	if _, isString := column.Type.(c.Array); isString {
		text = unquoted(text)
	}
	number, isNumber := column.Number()
	_, isReal := value.(types.Real) // as a bit field is
	switch {
	case isNumber && number.DType.Kind == types.KindBool && truths[text] != "":
		return truths[text]
	case isNumber || isReal && !strings.ContainsAny(text, `,"'`):
		return text
	}
	return quote(text)
}

// unquoted leaves a C literal as it is unless it stands for plain text.
func unquoted(literal string) string {
	text, err := strconv.Unquote(literal)
	if err != nil || !utf8.ValidString(text) {
		return literal
	}
	return text
}
