package dapio

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestOrdinaryVariantsAreRead(t *testing.T) {
	reader := NewReader(strings.NewReader("Content-Length: 2\r\n\r\n{}" + "content-length:3\n\n[1]" +
		"\r\nContent-Type: application/json\r\nContent-Length: 4\r\nX: y\r\n\r\n\"é\""))
	for _, want := range []string{"{}", "[1]", `"é"`} {
		if got, err := reader.Read(); string(got) != want || err != nil {
			t.Fatalf("got %q, %v; want %s", got, err, want)
		}
	}
	if _, err := reader.Read(); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

func TestTheMessageAfterALargeOneIsRead(t *testing.T) {
	frame := func(size int) string {
		return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", size, strings.Repeat(" ", size))
	}
	reader := NewReader(strings.NewReader(frame(MaxMessage+1) + frame(MaxMessage)))
	if _, err := reader.Read(); !errors.Is(err, ErrTooLarge) {
		t.Fatalf("got %v", err)
	}
	if got, err := reader.Read(); len(got) != MaxMessage || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestBadFramingNamesItsCause(t *testing.T) {
	for input, cause := range map[string]string{
		"hello\n":                                  "is not a Debug Adapter Protocol header",
		"Content-Length: -1\r\n\r\n":               "does not give a length",
		"Content-Type: x\r\n\r\n":                  "no Content-Length",
		"Content-Length: 5\r\n\r\n{}":              "inside a message",
		"Content-Length: 5":                        "inside a header",
		"X: " + strings.Repeat("x", MaxHeaderLine): "limited to 8 KiB",
	} {
		if _, err := NewReader(strings.NewReader(input)).Read(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.30q: got %v, want %s", input, err, cause)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("Content-Length: 2\r\n\r\n{}content-length:1\nX: y\n\n1", false)
	f.Add("Content-Length: 99999999999\r\n\r\n", true)
	f.Fuzz(func(t *testing.T, stream string, strict bool) {
		reader, total := NewReader(strings.NewReader(stream)), 0
		reader.Strict = strict
		for body, err := reader.Read(); err == nil || errors.Is(err, ErrTooLarge); body, err = reader.Read() {
			if total += len(body) + len("Content-Length:"); total > len(stream) || !strings.Contains(stream, string(body)) {
				t.Fatalf("read %q, which was not sent", body)
			}
		}
	})
}
