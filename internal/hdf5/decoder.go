package hdf5

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// largestStructure bounds what a corrupt length can make us read.
const largestStructure = 64 << 20

// decoder reads one structure. The first error wins and names the structure; later reads give zeros.
type decoder struct {
	file *File
	what string
	addr uint64
	data []byte // what has been read of it
	at   int
	// bounded means that data is all there is, as for a message inside a header.
	bounded bool
	err     error
}

func (f *File) at(what string, addr uint64) *decoder {
	d := &decoder{file: f, what: what, addr: addr}
	if addr == Undefined {
		d.err = fmt.Errorf("the %s has no address: it is not written yet", what)
	}
	return d
}

// part takes some bytes, to be decoded by themselves.
func (d *decoder) part(what string, size int) *decoder {
	addr := d.addr + uint64(d.at)
	data := d.take(size)
	return &decoder{file: d.file, what: what, addr: addr, data: data, bounded: true, err: d.err}
}

func (d *decoder) require(holds bool, format string, args ...any) {
	if !holds && d.err == nil {
		d.err = fmt.Errorf("%s at offset %d: %s", d.what, d.file.base+d.addr, fmt.Sprintf(format, args...))
	}
}

func (d *decoder) left() int { return len(d.data) - d.at }

func (d *decoder) take(size int) []byte {
	const readAhead = 256
	d.require(size >= 0 && size <= largestStructure-d.at, "it is larger than the limit of %d MiB", largestStructure>>20)
	if missing := size - d.left(); missing > 0 && d.err == nil {
		from := d.file.base + d.addr + uint64(len(d.data))
		d.require(!d.bounded, "it is cut short")
		d.require(d.addr < uint64(d.file.size) && from+uint64(missing) <= uint64(d.file.size), "it lies past the end of the file, which is truncated or not flushed yet")
		if d.err == nil {
			more := make([]byte, min(int64(max(missing, readAhead)), d.file.size-int64(from)))
			n, err := d.file.reader.ReadAt(more, int64(from))
			d.require(n == len(more), "%v", err)
			d.data = append(d.data, more...)
		}
	}
	if d.err != nil {
		return nil
	}
	d.at += size
	return d.data[d.at-size : d.at]
}

func (d *decoder) skip(size int) { d.take(size) }

func (d *decoder) uint(size int) uint64 {
	var word [8]byte
	d.require(size <= len(word), "it has a number of %d bytes", size)
	copy(word[:], d.take(size))
	return binary.LittleEndian.Uint64(word[:])
}

func (d *decoder) byte() int { return int(d.uint(1)) }

// allOnes widens the mark of an undefined address or an unlimited length.
func (d *decoder) allOnes(size int) uint64 {
	if value := d.uint(size); bits.OnesCount64(value) != 8*size {
		return value
	}
	return Undefined
}

func (d *decoder) address() uint64 { return d.allOnes(d.file.offsetSize) }
func (d *decoder) length() uint64  { return d.allOnes(d.file.lengthSize) }

func (d *decoder) addresses(count int) (addrs []uint64) {
	list := d.part(d.what, count*d.file.offsetSize)
	for list.err == nil && list.left() > 0 {
		addrs = append(addrs, list.address())
	}
	return addrs
}

// bounds turns a length from the file into an int that is at most just past the limit.
func bounds(length uint64) int { return int(min(length, largestStructure+1)) }

func (d *decoder) signature(want string) {
	found := d.take(len(want))
	d.require(slices.ContainsFunc(found, func(b byte) bool { return b != 0 }), "it is all zeros: the file is not flushed yet, or is corrupt")
	d.require(bytes.Equal(found, []byte(want)), "it begins with %q, not %q", found, want)
}

func (d *decoder) version(want int) {
	found := d.byte()
	d.require(found == want, "version %d is not supported", found)
}

// checksChecksums is turned off only for fuzzing.
var checksChecksums = true

// checksum covers all that has been taken.
func (d *decoder) checksum() {
	want := lookup3(d.data[:d.at])
	d.require(uint32(d.uint(4)) == want || !checksChecksums, "its checksum is wrong")
}

// visits keeps a walk from going round a cycle.
type visits map[uint64]bool

func (v visits) enter(d *decoder) {
	d.require(!v[d.addr], "it is part of a cycle")
	v[d.addr] = true
}

func log2(n uint64) int { return bits.Len64(n) - 1 }

// bytesFor gives the size of a field that holds numbers up to a limit.
func bytesFor(limit uint64) int { return max(log2(limit), 0)/8 + 1 }
