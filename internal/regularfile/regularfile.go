// Package regularfile opens paths that come from a client or from the program, and so may name anything.
//
// Opening a FIFO waits for a writer, or wakes one. Opening a device can act on it, and reading one
// may never end.
package regularfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ErrIrregular means that a path names a folder, a FIFO, a socket or a device.
var ErrIrregular = errors.New("not a regular file")

// Open opens a regular file for reading, and gives its size. It opens nothing else.
func Open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err = check(path, info, err); err != nil {
		return nil, 0, err
	}
	// The flags and the second check are for a path that has changed meanwhile.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err = file.Stat()
	if err = check(path, info, err); err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

func check(path string, info fs.FileInfo, err error) error {
	if err == nil && !info.Mode().IsRegular() {
		return &fs.PathError{Op: "open", Path: path, Err: ErrIrregular}
	}
	return err
}
