package hdf5

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// reopened reads a file without keeping it open, so a row needs no closing.
type reopened string

func (path reopened) ReadAt(buf []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return file.ReadAt(buf, offset)
}

// OpenIn finds the HDF5 files that a process has open. The function gives a row for each, by its path.
func OpenIn(pid int) (rows func() []types.Field, found bool) {
	files := map[string]func() types.Value{}
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid)) // the pattern is sound
	for _, descriptor := range descriptors {
		path, _ := os.Readlink(descriptor)
		info, err := os.Stat(descriptor)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := Open(reopened(descriptor), info.Size()); err == nil {
			files[path] = file.Tree
		} else if !errors.Is(err, ErrNotHDF5) {
			files[path] = func() types.Value { return unreadable(err) }
		}
	}
	return func() (rows []types.Field) {
		for _, path := range slices.Sorted(maps.Keys(files)) {
			rows = append(rows, types.Field{Name: types.Printable(path), Value: files[path]()})
		}
		return rows
	}, len(files) > 0
}
