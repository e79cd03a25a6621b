package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"
)

const (
	logFlag  = "log"
	logUsage = "append every protocol message to `FILE`, for a bug report"
)

// logSide notes what passes in one direction. A log that cannot be written must not end a session.
type logSide struct {
	file      *os.File
	direction string
}

var lengthHeader = regexp.MustCompile(`Content-Length: \d+\r\n\r\n`)

func (l logSide) Write(data []byte) (int, error) {
	for message := range bytes.Lines(lengthHeader.ReplaceAll(data, []byte("\n"))) {
		if message = bytes.TrimSpace(message); len(message) > 0 {
			_, _ = fmt.Fprintf(l.file, "%s [%d] %s %s\n", time.Now().Format("15:04:05.000"), os.Getpid(), l.direction, message)
		}
	}
	return len(data), nil
}

// logged copies both streams to a file, if one is named. It is private, since it holds the program's data.
func logged(path string, input io.Reader, output io.Writer) (io.Reader, io.Writer, error) {
	if path == "" {
		return input, output, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot write the log: %w", err)
	}
	_, _ = logSide{file, "dap-numba"}.Write([]byte(version()))
	return io.TeeReader(input, logSide{file, "<-"}), io.MultiWriter(logSide{file, "->"}, output), nil
}
