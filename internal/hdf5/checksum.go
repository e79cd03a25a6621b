package hdf5

import (
	"encoding/binary"
	"math/bits"
)

// lookup3 is the hash of that name by Bob Jenkins, with a seed of 0, which HDF5 uses as its checksum.
func lookup3(data []byte) uint32 {
	const block = 12
	start := 0xdeadbeef + uint32(len(data))
	v := [3]uint32{start, start, start}
	for len(data) > 0 {
		var padded [block]byte
		data = data[copy(padded[:], data):]
		for i := range v {
			v[i] += binary.LittleEndian.Uint32(padded[4*i:])
		}
		if len(data) > 0 {
			for round, turn := range []int{4, 6, 8, 16, 19, 4} {
				x, y, z := &v[round%3], &v[(round+1)%3], &v[(round+2)%3]
				*x = (*x - *z) ^ bits.RotateLeft32(*z, turn)
				*z += *y
			}
			continue
		}
		for round, turn := range []int{14, 11, 25, 16, 4, 14, 24} {
			x, y := &v[(round+2)%3], &v[(round+1)%3]
			*x = (*x ^ *y) - bits.RotateLeft32(*y, turn)
		}
	}
	return v[2]
}
