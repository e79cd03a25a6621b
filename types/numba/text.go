package numba

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"unicode"

	"github.com/dap-numba/dap-numba/types"
)

// stringType is unicode_type: the data's address, the length, then the bytes per character.
type stringType struct{ types.Layout }

func (t stringType) At(mem types.Memory, addr uint64) types.Value {
	header, err := types.ReadWords(mem, addr, 3)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	length, width := header[1], uint64(uint32(header[2]))
	if length < 0 || width != 1 && width != 2 && width != 4 {
		return types.Unavailablef(t, "not a valid string: %d characters of %d bytes", length, width)
	}
	return text{name: t.Label, mem: mem, addr: uint64(header[0]), length: length, width: width}
}

// bytesType is laid out as an array of one axis.
type bytesType struct{ types.Layout }

func (t bytesType) At(mem types.Memory, addr uint64) types.Value {
	header, err := types.ReadWords(mem, addr, shapeWord+1)
	if err != nil || header[shapeWord] < 0 {
		return types.Unavailablef(t, "not a valid bytes object at %#x", addr)
	}
	mem = types.ReadOnly(mem, "bytes cannot be changed")
	return text{name: t.Label, mem: mem, addr: uint64(header[dataWord]), length: header[shapeWord], width: 1, isBytes: true}
}

// NewString makes a str, or bytes, that lies nowhere in the program.
func NewString(characters []rune, isBytes bool) types.Value {
	var data []byte
	value := text{name: "unicode_type", length: int64(len(characters)), width: 4, isBytes: isBytes}
	for _, character := range characters {
		data = binary.LittleEndian.AppendUint32(data, uint32(character))
	}
	value.mem = types.Bytes{Data: data}
	if isBytes {
		value.name = "bytes"
	}
	return value
}

// fixedTextType is NumPy's S or U dtype, padded with zeros.
type fixedTextType struct {
	types.Layout
	isBytes bool
}

func (t fixedTextType) At(mem types.Memory, addr uint64) types.Value {
	value := text{name: t.Label, mem: mem, addr: addr, width: 4, isBytes: t.isBytes}
	if t.isBytes {
		value.width = 1
	}
	const longest = 1 << 24
	if t.Bytes > longest {
		return types.Unavailablef(t, "items are limited to %d bytes", longest)
	}
	data := make([]byte, t.Bytes)
	if err := mem.ReadMemory(data, addr); err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	value.length = int64((uint64(len(bytes.TrimRight(data, "\x00"))) + value.width - 1) / value.width)
	return value
}

// text is a str or a bytes.
type text struct {
	name    string
	mem     types.Memory
	addr    uint64
	length  int64
	width   uint64
	isBytes bool
}

func (v text) TypeName() string { return v.name }

// read gives the first characters, no more than count.
func (v text) read(count int) ([]rune, error) {
	characters := make([]rune, min(v.length, int64(count)))
	data := make([]byte, uint64(len(characters))*v.width)
	if err := v.mem.ReadMemory(data, v.addr); err != nil {
		return nil, err
	}
	for i := range characters {
		var unit [4]byte
		copy(unit[:v.width], data[uint64(i)*v.width:])
		characters[i] = rune(binary.LittleEndian.Uint32(unit[:]))
	}
	return characters, nil
}

func (v text) Format(line *types.Line) {
	characters, err := v.read(line.Width)
	if err != nil {
		types.Unavailable{Reason: err.Error()}.Format(line)
		return
	}
	writeQuoted(line, characters, v.isBytes)
}

// Str is Python's str(), cut to a width.
func Str(value types.Value, width int) string {
	if plain, ok := value.(text); ok && !plain.isBytes {
		if characters, err := plain.read(width); err == nil {
			return string(characters)
		}
	}
	return types.Summary(value, types.Style{Width: width})
}

// Len offers the characters as rows only when the text is too long to read in its own.
func (v text) Len() int64 {
	characters, err := v.read(types.RowWidth)
	if err != nil || len([]rune(quote(characters, v.isBytes))) <= types.RowWidth {
		return 0
	}
	return v.length
}

func (v text) Item(i int64) types.Value {
	v.addr, v.length = v.addr+uint64(i)*v.width, 1
	if v.isBytes {
		return types.IntType{Layout: types.Layout{Label: "uint8", Bytes: 1}}.At(v.mem, v.addr)
	}
	v.name = "unicode_type"
	return v
}

func writeQuoted(line *types.Line, characters []rune, isBytes bool) {
	opening, mark := quotes(characters, isBytes)
	line.Run(opening, string(mark), int64(len(characters)), func(i int64) { line.Text(escape(characters[i], mark, isBytes)) })
}

// quote is Python's repr.
func quote(characters []rune, isBytes bool) string {
	opening, mark := quotes(characters, isBytes)
	quoted := []byte(opening)
	for _, character := range characters {
		quoted = append(quoted, escape(character, mark, isBytes)...)
	}
	return string(quoted) + string(mark)
}

func quotes(characters []rune, isBytes bool) (opening string, mark rune) {
	mark = '\''
	if slices.Contains(characters, '\'') && !slices.Contains(characters, '"') {
		mark = '"'
	}
	if isBytes {
		return "b" + string(mark), mark
	}
	return string(mark), mark
}

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func escape(character, mark rune, isBytes bool) string {
	code := uint32(character)
	switch short, isShort := shortEscapes[character]; {
	case isShort:
		return short
	case character == mark:
		return `\` + string(mark)
	case character >= 0 && unicode.IsPrint(character) && (!isBytes || character <= unicode.MaxASCII):
		return string(character)
	case code <= 0xff:
		return fmt.Sprintf(`\x%02x`, code)
	case code <= 0xffff:
		return fmt.Sprintf(`\u%04x`, code)
	}
	return fmt.Sprintf(`\U%08x`, code)
}
