package python

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

func number(literal string) (types.Value, error) {
	text := strings.ToLower(literal)
	if !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".ej") {
		digits, imaginary := strings.CutSuffix(strings.ReplaceAll(text, "_", ""), "j")
		size, err := strconv.ParseFloat(digits, 64)
		switch {
		case errors.Is(err, strconv.ErrSyntax):
			return nil, fmt.Errorf("SyntaxError: %s is not a number", literal)
		case imaginary:
			return numba.NewComplex(complex(0, size)), nil
		}
		return types.NewFloat("float64", size), nil
	}
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil || n != 0 && text[0] == '0' && (text[1] <= '9' || text[1] == '_') { // Python has no 017
		return nil, fmt.Errorf("%s is not a 64-bit integer", literal)
	}
	if n > math.MaxInt64 {
		return types.IntType{Layout: types.Layout{Label: "uint64", Bytes: 8}}.FromBits(n, 64), nil
	}
	return types.NewInt("int64", int64(n)), nil
}

func unquote(literal string, isBytes bool) (types.Value, error) {
	var characters []rune
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		character, _, tail, err := strconv.UnquoteChar(rest, literal[0])
		if err != nil {
			return nil, fmt.Errorf("SyntaxError: bad escape in %s", literal)
		}
		characters, rest = append(characters, character), tail
	}
	return numba.NewString(characters, isBytes), nil
}
