// Package hdf5 reads as much of an HDF5 file as leads to its extensible arrays, the index of the
// chunks of a dataset with one unlimited dimension.
//
// It follows the HDF5 File Format Specification, version 3.0. The file is untrusted and may be half
// written: each structure is read only when it is asked for, and an error spoils only that one.
package hdf5

import (
	"errors"
	"io"
	"math"
)

const signature = "\x89HDF\r\n\x1a\n"

// Undefined is the address of what has not been allocated.
const Undefined = math.MaxUint64

// File is an HDF5 file.
type File struct {
	reader io.ReaderAt
	size   int64
	// base is the end of the user block. Addresses count from there.
	base                   uint64
	offsetSize, lengthSize int
	root                   uint64
}

// ErrNotHDF5 means that a file has no superblock.
var ErrNotHDF5 = errors.New("not an HDF5 file")

// Open reads the superblock. size is the file's own: the one recorded there is stale until a flush.
func Open(reader io.ReaderAt, size int64) (*File, error) {
	found := make([]byte, len(signature))
	for at := int64(0); at >= 0 && at < size; at = max(512, 2*at) {
		if _, err := reader.ReadAt(found, at); err == nil && string(found) == signature {
			f := &File{reader: reader, size: size, base: uint64(at)}
			return f, f.readSuperblock()
		}
	}
	return nil, ErrNotHDF5
}

func (f *File) readSuperblock() error {
	d := f.at("superblock", 0)
	d.skip(len(signature))
	version := d.byte()
	if version < 2 {
		d.skip(4) // the versions of other structures
	}
	f.offsetSize, f.lengthSize = d.byte(), d.byte()
	d.require(version <= 3, "version %d is not supported", version)
	d.require(min(f.offsetSize, f.lengthSize) >= 2 && max(f.offsetSize, f.lengthSize) <= 8, "its sizes of numbers are not supported")
	if version >= 2 {
		d.skip(1 + 3*f.offsetSize) // flags; the base, extension and end addresses
		f.root = d.address()
		d.checksum()
	} else {
		d.skip(9 + 4*version + 4*f.offsetSize + f.lengthSize) // B-tree sizes and flags; four addresses; the root's name
		f.root = d.address()
	}
	return d.err
}

// Root reads the root group.
func (f *File) Root() (*Object, error) { return f.Object(f.root) }
