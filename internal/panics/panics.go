// Package panics keeps a bug in one goroutine from ending the adapter, which would leave its traps in
// the program.
package panics

import (
	"fmt"
	"os"
	"runtime/debug"
)

// Log ends a panic, and writes it to standard error. It is the first thing that a goroutine defers.
func Log() {
	if failure := recover(); failure != nil {
		report(failure)
	}
}

// AsError is Log for a function that returns an error, which the panic becomes. It must be deferred.
func AsError(err *error) {
	if failure := recover(); failure != nil {
		report(failure)
		*err = fmt.Errorf("internal error in dap-numba: %v", failure)
	}
}

// Catch calls a function, and gives its panic, if it has one, as an error.
func Catch(do func()) (err error) {
	defer AsError(&err)
	do()
	return nil
}

func report(failure any) {
	fmt.Fprintf(os.Stderr, "panic: %v\n%s", failure, debug.Stack())
}
