package jupyter

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/regularfile"
)

// folder is what the proxy shares with the agent's kernel.py:
//
//	ipykernel_cells/  a file for each text that has been run, or that a front end has sent
//	control, iopub    ipykernel's sockets
//	journal           a line of JSON for each cell as it begins
//	report            the last exception to leave compiled code
//	interrupt         a byte that asks compiled code to end
type folder struct {
	path   string
	remove func()
}

func newFolder() (f folder, err error) {
	if f.path, f.remove, err = launch.MakeTempDir(); err != nil {
		return f, err
	}
	if err = os.Mkdir(f.cells(), 0o700); err != nil {
		f.remove()
	}
	return f, err
}

func (f folder) file(name string) string { return filepath.Join(f.path, name) }

// cells has a name by which JupyterLab knows to show a file as "Cell [2]".
func (f folder) cells() string { return f.file("ipykernel_cells") }

func (f folder) isCell(path string) bool { return filepath.Dir(path) == f.cells() }

// writeCell gives the file that ipykernel and JupyterLab will both name for some code.
func (f folder) writeCell(code string) (string, error) {
	path := filepath.Join(f.cells(), fmt.Sprint(murmur2([]byte(code)), ".py"))
	if old, err := os.ReadFile(path); err == nil && string(old) == code { // it may be being read
		return path, nil
	}
	return path, os.WriteFile(path, []byte(code), 0o600)
}

// hashSeed is ipykernel's.
const hashSeed = 0xC70F6907

// murmur2 is the 32-bit MurmurHash2.
func murmur2(data []byte) uint32 {
	const factor = 0x5BD1E995
	hash := hashSeed ^ uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		word := binary.LittleEndian.Uint32(data) * factor
		hash = hash*factor ^ (word^word>>24)*factor
	}
	if len(data) > 0 {
		var tail [4]byte
		copy(tail[:], data)
		hash = (hash ^ binary.LittleEndian.Uint32(tail[:])) * factor
	}
	hash = (hash ^ hash>>13) * factor
	return hash ^ hash>>15
}

// journal follows the cells that have been run.
type journal struct {
	path string
	tail regularfile.Tail[journalEntry]
	// numbers are those that each cell's file last had.
	numbers map[string]int
	// request is the header of the latest cell's, to which its output refers.
	request json.RawMessage
}

type journalEntry struct {
	Path    string
	Number  int
	Request json.RawMessage
}

// update reads the lines that are new.
func (j *journal) update() {
	entries, _ := j.tail.Read(j.path) // ipykernel may have yet to start
	for _, entry := range entries {
		j.numbers[entry.Path], j.request = entry.Number, entry.Request
	}
}
