package procfs

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Memory is the address space of the process with that id.
type Memory int

// ReadMemory implements types.Memory.
func (m Memory) ReadMemory(buf []byte, addr uint64) error {
	if len(buf) == 0 {
		return nil
	}
	local := []unix.Iovec{{Base: &buf[0], Len: uint64(len(buf))}}
	if n, err := unix.ProcessVMReadv(int(m), local, []unix.RemoteIovec{{Base: uintptr(addr), Len: len(buf)}}, 0); err != nil || n < len(buf) {
		return fmt.Errorf("cannot read memory at %#x", addr+uint64(max(n, 0)))
	}
	return nil
}

// ReadAnyMemory is ReadMemory that, like ptrace, also reads pages which the process itself may not.
func (m Memory) ReadAnyMemory(buf []byte, addr uint64) error {
	failure := m.ReadMemory(buf, addr)
	if failure == nil {
		return nil
	}
	file, err := os.Open(fmt.Sprintf("/proc/%d/mem", m))
	if err != nil {
		return failure
	}
	defer func() { _ = file.Close() }() // it was only read
	if _, err := file.ReadAt(buf, int64(addr)); err != nil {
		return failure
	}
	return nil
}

// WriteMemory implements types.Writer.
func (m Memory) WriteMemory(data []byte, addr uint64) error {
	file, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", m), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, int64(addr))
	return errors.Join(err, file.Close())
}
