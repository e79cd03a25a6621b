package opencl

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// llvmPatch is a write into LLVM 19, some way past a symbol.
type llvmPatch struct {
	Symbol string `json:"symbol"`
	Offset uint64 `json:"offset"`
	// Before is what must be there, if it is not empty.
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// llvmPatches make PoCL 7.1 keep a kernel's variables, which it loses even with -cl-opt-disable.
// With only some of them, the variables would be there but wrong.
var llvmPatches = []llvmPatch{
	// Return false: variables stay in memory.
	{"_ZN4llvm18isAllocaPromotableEPKNS_10AllocaInstE", 0, []byte{}, []byte{0x31, 0xc0, 0xc3}},
	// Return true: the code generator keeps the lines in order.
	{"_ZNK4llvm12FunctionPass12skipFunctionERKNS_8FunctionE", 0, []byte{}, []byte{0xb0, 0x01, 0xc3}},
	// The value in a cl::opt<bool>. PoCL moves only the old form of debug information.
	{"UseNewDbgInfoFormat", 0x80, []byte{1}, []byte{0}},
}

// leavePatches has the Python agent patch LLVM, for a program that runs with no debugger: see kernels.py.
func leavePatches(dir string) error {
	data, err := json.Marshal(map[string]any{"pocl": pocl71, "llvm": llvm19, "patches": llvmPatches})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "llvm.json"), data, 0o600)
}

// patchLLVM reports whether every patch is in place. Unless mayWrite holds, it only looks.
func patchLLVM(process backend.Process, llvm *symbols.Module, mayWrite bool) bool {
	var names []string
	for _, patch := range llvmPatches {
		names = append(names, patch.Symbol)
	}
	found := llvm.Lookup(names...)
	allHold := func(wanted func(llvmPatch) []byte) bool {
		for i, patch := range llvmPatches {
			current := make([]byte, len(patch.After))
			if found[i] == 0 || process.ReadMemory(current, found[i]+patch.Offset) != nil || !bytes.HasPrefix(current, wanted(patch)) {
				return false
			}
		}
		return true
	}
	if allHold(func(patch llvmPatch) []byte { return patch.After }) {
		return true
	}
	if !mayWrite || !allHold(func(patch llvmPatch) []byte { return patch.Before }) {
		return false
	}
	for i, patch := range llvmPatches {
		if process.Patch(patch.After, found[i]+patch.Offset) != nil {
			return false
		}
	}
	return true
}
