// Package source reads the program's source files, and relates the names that a client and the program have for them.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dap-numba/dap-numba/internal/regularfile"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// MaxSize is the size of the largest source file, in bytes.
const MaxSize = 16 << 20

// ReadText reads a user's file in the encoding that it declares, without its byte order mark, and
// with every line end as \n. It refuses anything but a regular file of up to MaxSize.
func ReadText(path string) (string, error) {
	data, err := readBytes(path)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(declaredDecoder(data)), data)
	if !bytes.ContainsRune(data, '\r') { // the replacer is slow, and a pending breakpoint's file is read often
		return string(data), err
	}
	return lineEnds.Replace(string(data)), err
}

func readBytes(path string) ([]byte, error) {
	file, size, err := regularfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if size > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a source file", path, MaxSize>>20)
	}
	// Some of the kernel's files claim to be regular and empty, and yet never end.
	data := make([]byte, size)
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // an editor is rewriting it
		err = nil
	}
	return data[:n], err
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
