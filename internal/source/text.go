// Package source reads the program's source files, and relates the names that a client and the program have for them.
package source

import (
	"bytes"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads a user's file without its byte order mark, and with every line end as \n.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if !bytes.ContainsRune(data, '\r') { // the replacer is slow, and a pending breakpoint's file is read often
		return string(data), err
	}
	return lineEnds.Replace(string(data)), err
}

// LineOf gives a line of a text, counted from 1, without its end.
func LineOf(text string, number int) (line string, exists bool) {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimSuffix(line, "\n"), true
		}
	}
	return "", false
}
