package syntax

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

const digits = `[0-9](?:_?[0-9])*`

var (
	integerPattern = regexp.MustCompile(`^(?:[1-9](?:_?[0-9])*|0(?:_?0)*|0x(?:_?[0-9a-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+)$`)
	floatPattern   = regexp.MustCompile(`^(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:e[+-]?` + digits + `)?j?$`)
)

func (p *parser) number(literal string) Node {
	text := strings.ToLower(literal)
	plain := strings.ReplaceAll(text, "_", "")
	switch {
	case integerPattern.MatchString(text):
		value, _ := new(big.Int).SetString(plain, 0) // the pattern has checked it
		return Int{value}
	case floatPattern.MatchString(text) && strings.ContainsAny(text, ".ej"):
		plain, imaginary := strings.CutSuffix(plain, "j")
		value, _ := strconv.ParseFloat(plain, 64) // one that is too large is infinity, as in Python
		return Float{value, imaginary}
	}
	p.failf("%.80s is not a number", literal)
	return nil
}

func (p *parser) text(isBytes bool) Node {
	literal := p.Take().Text
	text := String{IsBytes: isBytes}
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		mark := literal[0]
		if strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\'`) { // Go allows only the string's own
			mark = rest[1]
		}
		character, _, tail, err := strconv.UnquoteChar(rest, mark)
		if err != nil || isBytes && character > 0xff {
			p.failf("bad escape or character in %.80s", literal)
			return nil
		}
		text.Characters, rest = append(text.Characters, character), tail
	}
	return text
}
