package hdf5

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// fractalHeap holds a large group's links. Its space is cut into rows of blocks, which double in size
// from the third row. A block too large to be direct is cut up again in the same way.
type fractalHeap struct {
	header               *decoder
	checksummed          bool
	width                uint64
	firstSize, maxDirect uint64
	offsetSize, sizeSize int
	root                 uint64
	rootRows             int

	direct   map[uint64]*decoder
	indirect map[uint64][]uint64
}

func (f *File) fractalHeap(addr uint64) *fractalHeap {
	d := f.at("fractal heap", addr)
	h := &fractalHeap{header: d, direct: map[uint64]*decoder{}, indirect: map[uint64][]uint64{}}
	d.signature("FRHP")
	d.version(0)
	d.skip(2)
	d.require(d.uint(2) == 0, "filtered heaps are not supported")
	h.checksummed = d.byte()&2 != 0
	largestObject := d.uint(4)
	d.skip(10*f.lengthSize + 2*f.offsetSize) // statistics, and where free space and huge objects are
	h.width, h.firstSize, h.maxDirect = d.uint(2), d.length(), d.length()
	h.offsetSize, h.sizeSize = int(d.uint(2)+7)/8, min((log2(h.maxDirect)+7)/8, bytesFor(largestObject))
	d.skip(2)
	h.root, h.rootRows = d.address(), int(d.uint(2))
	d.checksum()
	powers := bits.OnesCount64(h.width) == 1 && bits.OnesCount64(h.firstSize) == 1
	d.require(powers && h.firstSize <= h.maxDirect && h.maxDirect <= largestStructure && h.rootRows+log2(h.firstSize*h.width) < 63, "its sizes make no sense")
	return h
}

// object finds what a heap id names.
func (h *fractalHeap) object(id *decoder) *decoder {
	const managed, tiny = 0, 2
	if h.header.err != nil {
		return h.header
	}
	kind := id.byte()
	if kind>>4 == tiny {
		return id.part("link", kind&0xf+1)
	}
	id.require(kind>>4 == managed, "a name of over 4 KiB is not supported")
	offset, size := id.uint(h.offsetSize), bounds(id.uint(h.sizeSize))
	addr, blockSize := h.root, h.firstSize
	for rows := h.rootRows; rows > 0 && id.err == nil; {
		// Row 0 begins at 0, and each later row where as much again has gone before.
		row := bits.Len64(offset / (h.firstSize * h.width))
		id.require(row < rows, "it points outside the heap")
		children, err := h.children(addr, rows)
		if err != nil || id.err != nil {
			return &decoder{err: cmp.Or(id.err, err), file: id.file}
		}
		blockSize = h.firstSize << max(row-1, 0)
		addr, offset, rows = children[uint64(row)*h.width+offset/blockSize%h.width], offset%blockSize, 0
		if blockSize > h.maxDirect {
			rows = log2(blockSize) - log2(h.firstSize*h.width) + 1
		}
	}
	if id.err != nil {
		return id
	}
	block := *h.directBlock(addr, int(min(blockSize, h.maxDirect)))
	block.at, block.bounded = 0, true
	block.skip(bounds(offset))
	return block.part("link", size)
}

func (h *fractalHeap) block(what, signature string, addr uint64) *decoder {
	d := h.header.file.at(what, addr)
	d.signature(signature)
	d.skip(1 + d.file.offsetSize + h.offsetSize)
	return d
}

func (h *fractalHeap) children(addr uint64, rows int) ([]uint64, error) {
	count := rows * int(h.width)
	if len(h.indirect[addr]) != count {
		d := h.block("heap indirect block", "FHIB", addr)
		children := d.addresses(count)
		if d.checksum(); d.err != nil {
			return nil, d.err
		}
		h.indirect[addr] = children
	}
	return h.indirect[addr], nil
}

func (h *fractalHeap) directBlock(addr uint64, size int) *decoder {
	if h.direct[addr] != nil {
		return h.direct[addr]
	}
	d := h.block("heap direct block", "FHDB", addr)
	h.direct[addr] = d
	field := d.at
	d.require(size >= field+4, "it is too small")
	if d.skip(size - field); h.checksummed && d.err == nil { // the checksum covers the block with itself as zeros
		zeroed := slices.Clone(d.data[:size])
		clear(zeroed[field : field+4])
		d.require(lookup3(zeroed) == binary.LittleEndian.Uint32(d.data[field:]) || !checksChecksums, "its checksum is wrong")
	}
	return d
}
