package traps

import "encoding/binary"

func jumpInstruction(from, to uint64) []byte {
	const opcode, length = 0xe9, 5
	return binary.LittleEndian.AppendUint32([]byte{opcode}, uint32(to-from-length))
}
