// Package export writes arrays to files: .npy, CSV, or PNG.
package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/types/grid"
)

// writer gives a note on what the file does not say of itself.
type writer func(io.Writer, grid.Array, grid.Work) (note string, err error)

type format struct {
	write writer
	// leastSize is a bound from below on the file's bytes.
	leastSize func(grid.Array) uint64
}

var formats = map[string]format{
	".npy": {writeNPY, func(a grid.Array) uint64 { return uint64(a.Count()) * a.Element.Size() }},
	".csv": {writeCSV, func(a grid.Array) uint64 { return 2 * uint64(a.Count()) }},
	".png": {writeHeatMap(false), func(grid.Array) uint64 { return 0 }},
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func formatOf(path string) format { return formats[extensionOf(path)] }

// Options choose between the ways to write a format. One that does not apply is ignored.
type Options struct {
	// Fields writes records to CSV as a column for each field, under a header row.
	Fields bool
	// Picture is what a PNG shows: "heat", "line", "rgb" or "rgba". Unlike the default heat map, each
	// keeps every NaN and infinity of an array that it samples.
	Picture string
}

func (o Options) formatFor(path string, array grid.Array) (format, error) {
	chosen := formatOf(path)
	picture, isKnown := pictures[o.Picture]
	switch {
	case o.Picture != "" && !isKnown:
		return chosen, fmt.Errorf(`the picture must be "heat", "line", "rgb" or "rgba", not %.40q`, o.Picture)
	case isKnown && extensionOf(path) == ".png":
		chosen.write = picture
	case o.Fields && extensionOf(path) == ".csv" && array.Columns() != nil:
		chosen.write = writeTable
	}
	return chosen, nil
}

// Check refuses a path that no array could be saved to.
func Check(path string) error {
	if formatOf(path).write == nil {
		return errors.New("the file's name must end in .npy, .csv or .png")
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	for _, name := range []string{path, filepath.Dir(path)} {
		if err := unix.Access(name, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot write to %s: %w", name, err)
		}
	}
	return nil
}

// Save writes a file in the format that its name gives. An older file is replaced only by a whole one.
func Save(path string, array grid.Array, work grid.Work) (note string, err error) {
	return SaveWith(path, array, work, Options{})
}

// SaveWith is Save with options.
func SaveWith(path string, array grid.Array, work grid.Work, options Options) (note string, err error) {
	if err := Check(path); err != nil {
		return "", err
	}
	format, err := options.formatFor(path, array)
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	var disk unix.Statfs_t
	if unix.Statfs(filepath.Dir(path), &disk) == nil && disk.Blocks > 0 {
		if free, needed := disk.Bavail*uint64(disk.Bsize), format.leastSize(array); needed > free {
			return "", fmt.Errorf("the file needs at least %d bytes, and the disk has %d free", needed, free)
		}
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Cleanup() }() // it matters only after a failure that is being reported
	buffered := bufio.NewWriterSize(file, 1<<16)
	if note, err = format.write(buffered, array, work); err != nil {
		return "", err
	}
	if err := buffered.Flush(); err != nil {
		return "", err
	}
	return note, file.CloseAtomicallyReplace()
}
