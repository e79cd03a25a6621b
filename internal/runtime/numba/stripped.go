package numba

import (
	"path/filepath"
	"strings"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// checkLLVM tells the user if the compiler's code can never be heard of.
func (r *Runtime) checkLLVM(module *symbols.Module) {
	if !strings.HasPrefix(filepath.Base(module.Path), "libllvmlite") || !module.HidesJITInterface() {
		return
	}
	r.stripped = "Numba code cannot be stopped, because " + module.Path + " has been stripped of the symbols through which " +
		"LLVM announces new code. Install an llvmlite that is not stripped."
	r.notices = append(r.notices, r.stripped)
}
