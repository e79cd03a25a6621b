//go:build !(linux && amd64)

// Command dap-numba is a debugger for Numba and OpenCL code.
package main

import (
	"fmt"
	"os"
	"runtime"
)

func main() {
	fmt.Fprintf(os.Stderr, "dap-numba debugs on Linux x86-64, and this is %s/%s. Install it on such a machine, "+
		"and debug there through your editor's remote mode, WSL or a container.\n", runtime.GOOS, runtime.GOARCH)
	os.Exit(2)
}
