package opencl

import "testing"

func TestOnlyWholeMovableInstructionsAreDisplaced(t *testing.T) {
	for name, c := range map[string]struct {
		code   []byte
		length int
	}{
		"a frame":         {[]byte{0x55, 0x48, 0x89, 0xe5, 0x48, 0x83, 0xe4, 0xf8, 0xc3}, 8},
		"two loads":       {[]byte{0x48, 0x8b, 0x07, 0x48, 0x8b, 0x38, 0xc3}, 6},
		"a tail call":     {[]byte{0x48, 0x89, 0xf7, 0xe9, 0x98, 0xff, 0xff, 0xff}, 0},
		"a load from rip": {[]byte{0x48, 0x8b, 0x05, 1, 0, 0, 0, 0xc3}, 0},
		"a return":        {[]byte{0x50, 0xc3, 0x55, 0x55, 0x55, 0x55}, 0},
	} {
		if moved, ok := displaced(c.code); len(moved) != c.length || ok != (c.length > 0) {
			t.Errorf("%s: got %d bytes and %v, want %d", name, len(moved), ok, c.length)
		}
	}
}
