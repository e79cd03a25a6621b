// Package procfs reads the few facts that the debugger needs from /proc. All of them can be read
// while the process runs.
package procfs

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Threads lists a process's thread ids in ascending order; none once it is gone.
func Threads(pid int) []int {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	var ids []int
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Status returns one field of a thread's status file, such as "Name" or "State", or "".
func Status(pid, thread int, field string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/status", pid, thread))
	for line := range bytes.Lines(text) {
		if value, ok := bytes.CutPrefix(line, []byte(field+":")); ok {
			return string(bytes.TrimSpace(value))
		}
	}
	return ""
}

// Keys of the auxiliary vector.
const (
	AuxProgramHeaders = 3
	AuxEntry          = 9
	AuxVDSO           = 33
)

// Auxv returns a process's auxiliary vector.
func Auxv(pid int) (map[uint64]uint64, error) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", pid))
	if err != nil {
		return nil, err
	}
	return ParseAuxv(data), nil
}

// ParseAuxv reads the vector's bytes.
func ParseAuxv(data []byte) map[uint64]uint64 {
	values := map[uint64]uint64{}
	for ; len(data) >= 16; data = data[16:] {
		values[binary.LittleEndian.Uint64(data)] = binary.LittleEndian.Uint64(data[8:])
	}
	return values
}

// Getenv gives a variable of the environment with which a process started, or "".
func Getenv(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	for entry := range bytes.SplitSeq(data, []byte{0}) {
		if value, ok := bytes.CutPrefix(entry, []byte(name+"=")); ok {
			return string(value)
		}
	}
	return ""
}

// Executable is the path of the file that a process runs.
func Executable(pid int) (string, error) {
	return os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
}

// Mapping is one range of a process's address space.
type Mapping struct {
	Start, End uint64
	Executable bool
	Path       string // empty for anonymous memory
}

// Mappings lists a process's address space in ascending order.
func Mappings(pid int) ([]Mapping, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if err != nil {
		return nil, err
	}
	var mappings []Mapping
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 6)
		if len(fields) < 6 {
			continue
		}
		start, end, _ := strings.Cut(fields[0], "-")
		mapping := Mapping{Executable: strings.Contains(fields[1], "x"), Path: strings.TrimLeft(fields[5], " ")}
		mapping.Start, _ = strconv.ParseUint(start, 16, 64)
		mapping.End, _ = strconv.ParseUint(end, 16, 64)
		mappings = append(mappings, mapping)
	}
	return mappings, nil
}
