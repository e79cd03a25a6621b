package numba

// lineAt finds the line of a code unit in a co_linetable of Python 3.11 or later. The format is in
// CPython's Objects/locations.md. An instruction with no line counts to the one before.
func lineAt(table []byte, line int, unit int64) int {
	const (
		entryBit           = 0x80
		oneLine, noColumns = 10, 13
		long               = 14
	)
	for at, head := range table {
		if head&entryBit == 0 {
			continue
		}
		switch form := int(head >> 3 & 0xf); {
		case form == noColumns || form == long:
			line += signedVarint(table[at+1:])
		case form >= oneLine && form < noColumns:
			line += form - oneLine
		}
		if unit -= int64(head&7) + 1; unit < 0 {
			break
		}
	}
	return line
}

// signedVarint reads six bits a byte, lowest first. The lowest of all is the sign.
func signedVarint(data []byte) int {
	const more = 0x40
	value := 0
	for i, part := range data {
		if value |= int(part&(more-1)) << (6 * i); part&more == 0 {
			break
		}
	}
	if value&1 != 0 {
		return -(value >> 1)
	}
	return value >> 1
}

// lineInPairs does the same for Python 3.9's co_lnotab and 3.10's co_linetable, by the offset in bytes. Each
// pair is a step in the code, then one in the line. See Objects/lnotab_notes.txt of each version.
func lineInPairs(table []byte, line int, offset int64, minor int) int {
	const noLine = -128
	for ; len(table) >= 2; table = table[2:] {
		offset -= int64(table[0])
		step := int(int8(table[1]))
		if minor == 9 && offset < 0 { // there, the line changes after the step in the code
			break
		}
		if minor == 9 || step != noLine {
			line += step
		}
		if offset < 0 {
			break
		}
	}
	return line
}
