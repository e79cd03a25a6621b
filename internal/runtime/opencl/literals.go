package opencl

import (
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/origins"
	"github.com/dap-numba/dap-numba/internal/source"
)

// InKernelLiteral guesses whether a line of a host's file is a kernel's. A line on which a Python
// statement begins is not, even if a kernel has code from it too.
func InKernelLiteral(file string, line int) bool {
	text, _ := source.ReadText(file) // if it cannot be read, it is not
	return origins.NewFile(file, text).HasKernelTextOn(line)
}
