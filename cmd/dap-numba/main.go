//go:build linux && amd64

// Command dap-numba is a debugger for Numba and OpenCL code.
package main

import (
	"os"

	"github.com/dap-numba/dap-numba/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
