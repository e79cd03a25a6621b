package hdf5

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

// holdOpen opens a file in this process. The function reports whether anything has opened it since.
func holdOpen(t *testing.T, path string) (wasOpened func() bool) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	events, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err == nil {
		_, err = unix.InotifyAddWatch(events, path, unix.IN_OPEN)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = file.Close(), unix.Close(events) })
	return func() bool {
		n, _ := unix.Read(events, make([]byte, 4096))
		return n > 0
	}
}

func TestFilesAreOpenedOnlyForTheirRows(t *testing.T) {
	dir := t.TempDir()
	log, fifo, data := filepath.Join(dir, "run.log"), filepath.Join(dir, "fifo.h5"), filepath.Join(dir, "run.h5")
	err := errors.Join(os.WriteFile(log, []byte("a line of text"), 0o600), os.WriteFile(data, []byte(signature), 0o600), unix.Mkfifo(fifo, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	logOpened := holdOpen(t, log)
	if _, found := OpenIn(os.Getpid()); found {
		t.Error("a log passes for an HDF5 file")
	}
	fifoOpened, dataOpened := holdOpen(t, fifo), holdOpen(t, data)
	rows, found := OpenIn(os.Getpid())
	if !found {
		t.Error("run.h5 was not noticed")
	}
	if logOpened() || fifoOpened() || dataOpened() {
		t.Error("a file was opened before any row was asked for")
	}
	var names []string
	for _, row := range rows() {
		names = append(names, row.Name)
	}
	if !slices.Equal(names, []string{data}) || !dataOpened() {
		t.Errorf("the rows are %q", names)
	}
	if fifoOpened() {
		t.Error("the FIFO was opened")
	}
}
