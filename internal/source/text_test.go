package source

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dap-numba/dap-numba/internal/regularfile"
)

func TestOnlyRegularFilesAreRead(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo.py")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{fifo, "/dev/zero", dir} {
		if _, err := ReadText(path); !errors.Is(err, regularfile.ErrIrregular) {
			t.Errorf("%s: the error is %v", path, err)
		}
	}
}

func TestTheLimitOnSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.py")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, MaxSize)); err != nil {
		t.Fatal(err)
	}
	if text, err := ReadText(path); err != nil || len(text) != MaxSize {
		t.Errorf("at the limit, %d bytes were read: %v", len(text), err)
	}
	if err := os.Truncate(path, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadText(path); err == nil || !strings.Contains(err.Error(), "larger than 16 MiB") {
		t.Errorf("past the limit, the error is %v", err)
	}
}

// The expected texts are what Python's tokenize.open gives.
func TestADeclaredEncodingIsObeyed(t *testing.T) {
	for written, want := range map[string]string{
		"# coding: latin-1\n\xe9":                         "é",
		"#!/bin/python\r\n# -*- coding: cp1251 -*-\n\xe6": "ж",
		"\n# vim: set fileencoding=euc_jp :\n\xa4\xa2":    "あ",
		"x = 1\n# coding: latin-1\né":                     "é",
		"\n\n# coding: latin-1\né":                        "é",
	} {
		path := filepath.Join(t.TempDir(), "declared.py")
		if err := os.WriteFile(path, []byte(written), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := ReadText(path); err != nil || !strings.HasSuffix(text, "\n"+want) {
			t.Errorf("%q was read as %q: %v", written, text, err)
		}
	}
}
