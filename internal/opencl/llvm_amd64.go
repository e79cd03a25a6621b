package opencl

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// patchLLVM makes PoCL 7.1 keep a kernel's variables, which it loses even with -cl-opt-disable. It
// reports whether every change was made: with only some, the variables would be there but wrong.
func patchLLVM(process backend.Process, llvm *symbols.Module) bool {
	const optionValue = 0x80 // in a cl::opt<bool> of LLVM 19
	found := llvm.Lookup("_ZN4llvm18isAllocaPromotableEPKNS_10AllocaInstE", "_ZNK4llvm12FunctionPass12skipFunctionERKNS_8FunctionE", "UseNewDbgInfoFormat")
	isPromotable, skipFunction, newFormat := found[0], found[1], found[2]+optionValue
	if value, err := types.ReadUint(process, newFormat, 1); slices.Contains(found, 0) || err != nil || value != 1 {
		return false
	}
	for addr, data := range map[uint64][]byte{
		isPromotable: {0x31, 0xc0, 0xc3}, // return false: variables stay in memory
		skipFunction: {0xb0, 0x01, 0xc3}, // return true: the code generator keeps the lines in order
		newFormat:    {0},                // PoCL moves only the old form of debug information
	} {
		if process.Patch(data, addr) != nil {
			return false
		}
	}
	return true
}
