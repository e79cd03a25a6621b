package c

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/dap-numba/dap-numba/types"
)

// formatString writes the characters up to a zero or the limit as a C literal. It reads byte by
// byte, because a string may end just before unreadable memory.
func formatString(line *types.Line, mem types.Memory, addr uint64, limit int64) {
	var data []byte
	for int64(len(data)) < min(limit, int64(utf8.UTFMax*line.Width)) {
		next, err := types.ReadUint(mem, addr+uint64(len(data)), 1)
		if err != nil {
			types.Unavailable{Reason: err.Error()}.Format(line)
			return
		}
		if next == 0 {
			break
		}
		data = append(data, byte(next))
	}
	var pieces []string
	for len(data) > 0 {
		character, size := utf8.DecodeRune(data)
		if character >= utf8.RuneSelf && (size == 1 || !unicode.IsPrint(character)) {
			pieces, data = append(pieces, octal(rune(data[0]))), data[1:]
		} else {
			pieces, data = append(pieces, escape(character, '"')), data[size:]
		}
	}
	line.Run(`"`, `"`, int64(len(pieces)), func(i int64) { line.Text(pieces[i]) })
}

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func escape(character, quote rune) string {
	switch short, isShort := shortEscapes[character]; {
	case isShort:
		return short
	case character == quote:
		return `\` + string(quote)
	case !unicode.IsPrint(character):
		return octal(character)
	}
	return string(character)
}

// Octal escapes have a fixed length, so that a digit can follow one.
func octal(code rune) string { return fmt.Sprintf(`\%03o`, code) }

func isChar(t types.Type) bool {
	integer, ok := t.(Int)
	return ok && integer.IsChar
}
