package hdf5

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/regularfile"
	"github.com/dap-numba/dap-numba/types"
)

var extensions = []string{".h5", ".hdf5", ".hdf", ".he5", ".nc", ".nc4", ".nxs"}

// OpenIn reports whether a process may have an HDF5 file open. It judges by names alone, since even
// a stat can hang on a network mount. The function looks inside the files, and gives a row for each
// HDF5 file, by its path.
func OpenIn(pid int) (rows func() []types.Field, found bool) {
	descriptors := filesOpenIn(pid)
	paths := slices.Sorted(maps.Keys(descriptors))
	found = slices.ContainsFunc(paths, hasExtension) || len(paths) > 0 && usesLibrary(pid)
	return func() (rows []types.Field) {
		for _, path := range paths {
			if tree, ok := treeOf(descriptors[path]); ok {
				rows = append(rows, types.Field{Name: types.Printable(path), Value: tree})
			}
		}
		return rows
	}, found
}

// filesOpenIn gives a descriptor's link for each path, apart from the standard streams and the kernel's files.
func filesOpenIn(pid int) map[string]string {
	descriptors := map[string]string{}
	dir := fmt.Sprintf("/proc/%d/fd", pid)
	entries, _ := os.ReadDir(dir) // a process that has ended has none
	for _, entry := range entries {
		descriptor := filepath.Join(dir, entry.Name())
		path, err := os.Readlink(descriptor)
		isStandard := slices.Contains([]string{"0", "1", "2"}, entry.Name())
		if err == nil && !isStandard && filepath.IsAbs(path) && !isKernels(path) {
			descriptors[path] = descriptor
		}
	}
	return descriptors
}

func isKernels(path string) bool {
	under := func(dir string) bool { return strings.HasPrefix(path, dir) }
	return under("/proc/") || under("/sys/") || under("/dev/") && !under("/dev/shm/")
}

func hasExtension(path string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func usesLibrary(pid int) bool {
	mappings, _ := procfs.Mappings(pid) // as above
	return slices.ContainsFunc(mappings, func(mapping procfs.Mapping) bool {
		return strings.HasPrefix(filepath.Base(mapping.Path), "libhdf5")
	})
}

func treeOf(descriptor string) (tree types.Value, isHDF5 bool) {
	info, err := os.Stat(descriptor)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := Open(reopened(descriptor), info.Size())
	if err != nil {
		return unreadable(err), !errors.Is(err, ErrNotHDF5)
	}
	return file.Tree(), true
}

// reopened reads a file without keeping it open, so a row needs no closing.
type reopened string

func (path reopened) ReadAt(buf []byte, offset int64) (int, error) {
	file, _, err := regularfile.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return file.ReadAt(buf, offset)
}
