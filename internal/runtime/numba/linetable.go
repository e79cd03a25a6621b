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
