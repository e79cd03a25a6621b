package hdf5

import "math/bits"

// Array is the header of an extensible array.
//
// Its first elements are in the index block. The rest are in data blocks, which come in tiers: each
// tier has twice the blocks, or twice the elements in each, of the one before. The index block points
// to the data blocks of the first tiers, and to a super block for each later tier.
type Array struct {
	dataset    *Dataset
	addr, size uint64
	filtered   bool

	elementSize, maxBits, indexElements, minElements, minPointers, pageBits int

	superBlocks, dataBlocks, indexLimit, realised uint64
	indexBlock                                    uint64
}

// Array reads the index of a dataset that IsExtensible.
func (s *Dataset) Array() (*Array, error) {
	const maskSize = 4
	d := s.file.at("extensible array header", s.index)
	a := &Array{dataset: s, addr: s.index}
	d.signature("EAHD")
	d.version(0)
	class := d.byte()
	a.elementSize, a.maxBits, a.indexElements, a.minElements, a.minPointers, a.pageBits = d.byte(), d.byte(), d.byte(), d.byte(), d.byte(), d.byte()
	a.superBlocks, _, a.dataBlocks, _, a.indexLimit, a.realised = d.length(), d.length(), d.length(), d.length(), d.length(), d.length()
	a.indexBlock = d.address()
	d.checksum()
	a.size, a.filtered = uint64(d.at), class == 1
	sizeField := a.elementSize - s.file.offsetSize - maskSize
	d.require(class <= 1, "class %d is not one of chunks", class)
	d.require(a.filtered && sizeField >= 1 && sizeField <= 8 || !a.filtered && a.elementSize == s.file.offsetSize, "its elements have %d bytes", a.elementSize)
	d.require(bits.OnesCount(uint(a.minElements)) == 1 && bits.OnesCount(uint(a.minPointers)) == 1 && a.maxBits <= 56 && a.pageBits <= 20 &&
		a.directTiers() <= a.tiers(), "its parameters make no sense")
	return a, d.err
}

func (a *Array) tiers() int       { return 1 + a.maxBits - log2(uint64(a.minElements)) }
func (a *Array) directTiers() int { return 2 * log2(uint64(a.minPointers)) }

// tier gives a tier's number of data blocks, the elements in each, and the index of its first.
func (a *Array) tier(number int) (blocks int, elements, first uint64) {
	return 1 << (number / 2), uint64(a.minElements) << ((number + 1) / 2), uint64(a.indexElements) + uint64(a.minElements)*(1<<number-1)
}

// Property is a field of a structure, for showing.
type Property struct {
	Label string
	Value any
}

// Properties lists the header's fields, in the order of h5debug. As there, addresses leave out a user block.
func (a *Array) Properties() []Property {
	// In memory, the library keeps an address, and for a filtered chunk a size and a mask.
	class, nativeSize := "Chunk w/o filters", 8
	if a.filtered {
		class, nativeSize = "Chunk w/filters", 16
	}
	if a.filtered && a.dataset.wideSizes {
		nativeSize = 24
	}
	return []Property{
		{"Class", class}, {"Header size", a.size}, {"Raw element size", a.elementSize}, {"Native element size", nativeSize},
		{"Bits for the maximum element count", a.maxBits}, {"Elements in the index block", a.indexElements},
		{"Minimum elements per data block", a.minElements}, {"Minimum data block pointers per super block", a.minPointers},
		{"Page bits", a.pageBits}, {"Highest index stored (+1)", a.indexLimit}, {"Super blocks created", a.superBlocks},
		{"Data blocks created", a.dataBlocks}, {"Elements realised", a.realised}, {"Index block address", addressText(a.indexBlock)},
	}
}

func addressText(addr uint64) any {
	if addr == Undefined {
		return "undefined"
	}
	return addr
}
