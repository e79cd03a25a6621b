package clc

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/vectors"
)

func literal(written string) (vectors.Number, error) {
	text := strings.ToLower(written)
	isHex := strings.HasPrefix(text, "0x")
	switch {
	case written[0] == '"':
		return vectors.Number{}, errors.New("strings are not supported")
	case written[0] == '\'':
		character, _, rest, err := strconv.UnquoteChar(strings.Replace(written[1:], `\0'`, `\000'`, 1), '\'')
		if err != nil || rest != "'" || character > math.MaxUint8 {
			return vectors.Number{}, fmt.Errorf("%s is not a character", written)
		}
		return vectors.Integer(vectors.Int, uint64(int8(character))), nil
	case isHex && strings.Contains(text, "p") || !isHex && strings.ContainsAny(text, ".e"):
		return floatLiteral(text)
	}
	return integerLiteral(text)
}

func floatLiteral(text string) (vectors.Number, error) {
	scalar, digits := vectors.Double, strings.TrimRight(text, "fh")
	size, err := strconv.ParseFloat(digits, 64)
	switch text[len(digits):] {
	case "f":
		scalar = vectors.Float
		size, err = strconv.ParseFloat(digits, 32)
	case "h":
		scalar.Size = 2
	case "":
	default:
		err = strconv.ErrSyntax
	}
	if errors.Is(err, strconv.ErrSyntax) {
		return vectors.Number{}, fmt.Errorf("%s is not a number", text)
	}
	return vectors.Integer(vectors.Double, math.Float64bits(size)).Convert(scalar, false, "")
}

// integerLiteral takes the first type that the number fits, of those that its form allows.
func integerLiteral(text string) (vectors.Number, error) {
	digits := strings.TrimRight(text, "ul")
	n, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		return vectors.Number{}, fmt.Errorf("%s is not a 64-bit integer", text)
	}
	unsigned, long := strings.Contains(text, "u"), strings.Contains(text, "l")
	scalar := vectors.ULong
	switch {
	case !unsigned && !long && n <= math.MaxInt32:
		scalar = vectors.Int
	case !long && n <= math.MaxUint32 && (unsigned || digits[0] == '0'):
		scalar.Size = 4
	case !unsigned && n <= math.MaxInt64:
		scalar = vectors.Long
	}
	return vectors.Integer(scalar, n), nil
}
