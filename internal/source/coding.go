package source

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

// codingLine is PEP 263's declaration: a comment on the first line, or on the second after one with no code.
var codingLine = regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

// pythonSpellings turns Python's names for encodings into the standard ones.
var pythonSpellings = strings.NewReplacer("latin-", "latin", "latin_", "latin", "_", "-")

// declaredDecoder leaves the bytes alone unless they declare an encoding that is known.
func declaredDecoder(data []byte) transform.Transformer {
	declaration := codingLine.FindSubmatch(data)
	if declaration == nil {
		return transform.Nop
	}
	declared, err := htmlindex.Get(pythonSpellings.Replace(strings.ToLower(string(declaration[1]))))
	if err != nil {
		return transform.Nop
	}
	return declared.NewDecoder()
}
