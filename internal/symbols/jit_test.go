package symbols

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

const entryAddr, objectAddr = 0x1000, 0x1020

// compiledObject is a real object, with each section's address set as a JIT compiler sets it.
func compiledObject(t testing.TB) []byte {
	testenv.RequireProgram(t, "gcc")
	path := filepath.Join(t.TempDir(), "twice.o")
	compiler := exec.Command("gcc", "-g", "-xc", "-c", "-o", path, "-")
	compiler.Stdin = strings.NewReader("int twice(int n) {\n int m = 2 * n;\n return m;\n}")
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	object, err := os.ReadFile(path)
	var header elf.Header64
	if _, failure := binary.Decode(object, binary.LittleEndian, &header); err != nil || failure != nil {
		t.Fatal(err, failure)
	}
	for i := range uint64(header.Shnum) {
		const flags, addr, offset = 8, 16, 24
		if section := object[header.Shoff+i*uint64(header.Shentsize):]; elf.SectionFlag(section[flags])&elf.SHF_ALLOC != 0 {
			binary.LittleEndian.PutUint64(section[addr:], objectAddr+binary.LittleEndian.Uint64(section[offset:]))
		}
	}
	return object
}

// explore reads all that a session would of an object, and gives the names that it finds.
func explore(object []byte) (names []string) {
	entry, _ := binary.Append(nil, binary.LittleEndian, []uint64{0, 0, objectAddr, uint64(len(object))})
	mem := types.Bytes{Base: entryAddr, Data: append(entry, object...)}
	x := &Index{mem: mem, jitObjects: map[uint64]*Module{}, modules: map[*Module]bool{}}
	x.apply(Change{Added: x.loadJITObject(entryAddr)})
	for module := range x.modules {
		if module.Debug() == nil {
			continue
		}
		for _, unit := range module.Debug().Units {
			for _, function := range unit.Functions() {
				names = append(names, module.FunctionName(function.Entry()))
				module.Instructions(function.Ranges[0])
				function.Rows()
				for frame := range x.Unwind(mem, backend.Registers{backend.RIP: function.Entry(), backend.RSP: objectAddr}, false) {
					for _, call := range function.Calls(function.Entry()) {
						for _, variable := range call.Variables {
							_, _ = variable.Locate(mem, frame)
							names = append(names, variable.Name)
						}
					}
					break
				}
			}
		}
	}
	return names
}

func TestAJITObjectIsRead(t *testing.T) {
	if got := strings.Join(explore(compiledObject(t)), " "); got != "twice n m" {
		t.Errorf("found %q", got)
	}
}

// FuzzJITObject fails by a panic, a hang or running out of memory.
func FuzzJITObject(f *testing.F) {
	f.Add(compiledObject(f))
	f.Fuzz(func(_ *testing.T, object []byte) { explore(object) })
}
