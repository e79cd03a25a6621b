package wire

import (
	"encoding/binary"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMessageIsAcceptedOnceAndOnlyWithItsKey(t *testing.T) {
	signerWith := func(key string) *Signer { return NewSigner(Connection{Key: key, Scheme: "hmac-sha256"}) }
	sender, receiver := signerWith("key"), signerWith("key")
	frames := sender.Sign(sender.Compose("debug_request", nil, map[string]int{"seq": 1}))
	for part := range frames {
		altered := append(Frames{}, frames...)
		altered[part] = append([]byte(" "), frames[part]...)
		if _, err := receiver.Verify(altered); err == nil {
			t.Errorf("a change to frame %d went unnoticed", part)
		}
	}
	if _, err := signerWith("another").Verify(frames); err == nil {
		t.Error("another key was accepted")
	}
	if message, err := receiver.Verify(frames); err != nil || message.Type != "debug_request" {
		t.Errorf("got %q and %v", message.Type, err)
	}
	if _, err := receiver.Verify(frames); err == nil {
		t.Error("it was accepted twice")
	}
}

func TestAnOversizedFrameIsRefusedByItsLength(t *testing.T) {
	ours, theirs := net.Pipe()
	go func() {
		_, _ = theirs.Write(binary.BigEndian.AppendUint64(append(make([]byte, greetingSize), longFlag), 1<<40))
		_ = theirs.Close()
	}()
	read, err := io.ReadAll(newStream(ours, largestRequest))
	if len(read) != greetingSize || err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %d bytes and %v", len(read), err)
	}
}

func TestABadConnectionFileIsExplained(t *testing.T) {
	const ports = `"shell_port": 1, "stdin_port": 2, "control_port": 3, "iopub_port": 4, "hb_port": 5`
	for text, want := range map[string]string{
		`{"ip": "127.0.0.1"`:  "unexpected EOF",
		`{` + ports + `}`:     `no "ip"`,
		`{"ip": "127.0.0.1"}`: "all five ports",
		`{"ip": "127.0.0.1", "signature_scheme": "hmac-md5", ` + ports + `}`: "is not supported",
		`{"ip": "127.0.0.1", "curve_secretkey": "k", ` + ports + `}`:         "CurveZMQ",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadConnection(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
