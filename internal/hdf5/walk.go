package hdf5

import (
	"iter"
	"strconv"
	"strings"
)

// Found is a dataset with its path, or a path that could not be read.
type Found struct {
	Path    string
	Dataset *Dataset
	Err     error
}

// Datasets goes through the file in the order of names. An object with several comes under the first.
func (f *File) Datasets() iter.Seq[Found] {
	return func(yield func(Found) bool) { f.walk("", f.root, visits{}, yield) }
}

func (f *File) walk(path string, addr uint64, seen visits, yield func(Found) bool) bool {
	if seen[addr] {
		return true
	}
	seen[addr] = true
	object, err := f.Object(addr)
	var links []Link
	switch {
	case err != nil:
	case object.IsDataset():
		dataset, err := object.Dataset()
		return yield(Found{path, dataset, err})
	case object.IsGroup():
		links, err = object.Links()
	}
	if err != nil && !yield(Found{Path: path + "/", Err: err}) {
		return false
	}
	for _, link := range links {
		if link.Addr != Undefined && !f.walk(path+"/"+link.Name, link.Addr, seen, yield) {
			return false
		}
	}
	return true
}

func tuple(numbers []uint64) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.FormatUint(number, 10)
	}
	if len(texts) == 1 {
		return "(" + texts[0] + ",)"
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// String gives the dataset's shape and storage.
func (s *Dataset) String() string { return tuple(s.Shape) + ", " + s.Storage }
