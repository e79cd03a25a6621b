package numba

import (
	"bytes"
	"encoding/binary"
)

// A marker is this long NOP, whose displacement is a tag over its site's number. No instruction's
// operand is long enough to hold one by chance.
var markerStart = []byte{0x66, 0x2e, 0x0f, 0x1f, 0x84, 0x00}

const markerTag = 0x5d

// findMarkers gives the number of the site at each offset. The optimiser may have copied a marker.
func findMarkers(instructions []byte) map[uint64]int64 {
	found := map[uint64]int64{}
	for at := 0; ; at++ {
		skip := bytes.Index(instructions[at:], markerStart)
		if at += skip; skip < 0 || at+len(markerStart)+4 > len(instructions) {
			return found
		}
		if displacement := binary.LittleEndian.Uint32(instructions[at+len(markerStart):]); displacement>>24 == markerTag {
			found[uint64(at)] = int64(displacement & 0xffffff)
		}
	}
}
