package hdf5

import (
	"cmp"
	"slices"
)

// Dataset is the shape and the storage of a dataset.
type Dataset struct {
	Shape []uint64
	// Storage says how it is stored, in words.
	Storage string
	// IsExtensible means that its chunks are indexed by an extensible array.
	IsExtensible bool

	file       *File
	maxShape   []uint64 // Undefined where unlimited
	chunkShape []uint64
	chunkBytes uint64
	index      uint64
	// wideSizes means layout version 5, in which a chunk can exceed 4 GiB.
	wideSizes bool
}

const extensibleArray = 4

var (
	storageClasses = map[int]string{0: "compact", 1: "contiguous", 3: "virtual"}
	indexes        = map[int]string{
		0: "a version 1 B-tree", 1: "its single chunk's address", 2: "position alone", 3: "a fixed array",
		extensibleArray: "an extensible array", 5: "a version 2 B-tree",
	}
)

// Dataset reads the object as one.
func (o *Object) Dataset() (*Dataset, error) {
	s := &Dataset{file: o.file}
	space, layout := o.message(dataspaceMessage), o.message(layoutMessage)
	s.readSpace(space)
	s.readLayout(layout)
	return s, cmp.Or(space.err, layout.err)
}

func (s *Dataset) readSpace(d *decoder) {
	version, rank, flags := d.byte(), d.byte(), d.byte()
	d.require(version == 1 || version == 2, "dataspace version %d is not supported", version)
	if d.skip(1); version == 1 {
		d.skip(4)
	}
	for range rank {
		s.Shape = append(s.Shape, d.length())
	}
	for range rank * (flags & 1) {
		s.maxShape = append(s.maxShape, d.length())
	}
}

func (s *Dataset) readLayout(d *decoder) {
	const chunked = 2
	version, index := d.byte(), 0
	d.require(version >= 1 && version <= 5, "layout version %d is not supported", version)
	if version < 3 {
		d.skip(1)
	}
	if class := d.byte(); class != chunked {
		s.Storage = cmp.Or(storageClasses[class], "stored in an unknown way")
		return
	}
	if version >= 4 {
		d.skip(1)
		// The last dimension is the size of an element.
		dimensions, size := d.byte(), d.byte()
		for s.chunkBytes = 1; dimensions > 0; dimensions-- {
			s.chunkShape = append(s.chunkShape, d.uint(size))
			s.chunkBytes *= s.chunkShape[len(s.chunkShape)-1]
		}
		index = d.byte()
	}
	s.Storage = "chunked, indexed by " + cmp.Or(indexes[index], "an unknown structure")
	if index != extensibleArray {
		return
	}
	d.skip(5) // the array's header repeats these parameters
	s.index, s.wideSizes = d.address(), version == 5
	d.require(len(s.chunkShape) == len(s.maxShape)+1 && !slices.Contains(s.chunkShape, 0) && slices.Contains(s.maxShape, Undefined),
		"its chunks do not fit the dataset's shape")
	s.IsExtensible = d.err == nil
}

// IsWritten reports whether the index exists on disk. It is made with the first chunk.
func (s *Dataset) IsWritten() bool { return s.index != Undefined }

// origin gives the coordinates of a chunk's first element. The unlimited dimension varies slowest,
// wherever it is, and the others count up to their maximum sizes.
func (s *Dataset) origin(index uint64) []uint64 {
	origin, unlimited := make([]uint64, len(s.maxShape)), slices.Index(s.maxShape, Undefined)
	for axis, limit := range slices.Backward(s.maxShape) {
		if axis != unlimited {
			chunks := max(limit/s.chunkShape[axis]+min(limit%s.chunkShape[axis], 1), 1)
			origin[axis], index = index%chunks*s.chunkShape[axis], index/chunks
		}
	}
	origin[unlimited] = index * s.chunkShape[unlimited]
	return origin
}
