// Package shadow has the C sources of the library that checked Numba code calls.
//
// The agent carries it in its built form, as checks/shadow.so, so that `go install` needs no C compiler.
package shadow

//go:generate ./compile
