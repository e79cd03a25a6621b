// Package clctest has a clc.Program for tests.
package clctest

import (
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/types"
)

// Program has its names in tables.
type Program struct {
	// Defines has what follows each #define, with no space among the parameters.
	Defines     []string
	Enumerators map[string]types.Value
	Types       map[string]types.Type
	Functions   map[string]clc.Function
}

// Macro implements clc.Program.
func (p Program) Macro(name string) (clc.Macro, bool) {
	for _, define := range p.Defines {
		head, body, _ := strings.Cut(define, " ")
		words := strings.FieldsFunc(head, func(r rune) bool { return strings.ContainsRune("(,)", r) })
		if words[0] == name {
			return clc.Macro{IsFunction: head != name, Parameters: words[1:], Body: body}, true
		}
	}
	return clc.Macro{}, false
}

// Enumerator implements clc.Program.
func (p Program) Enumerator(name string) (types.Value, bool) {
	value, ok := p.Enumerators[name]
	return value, ok
}

// Type implements clc.Program.
func (p Program) Type(name string) (types.Type, bool) {
	found, ok := p.Types[name]
	return found, ok
}

// Function implements clc.Program.
func (p Program) Function(name string) (clc.Function, bool) {
	function, ok := p.Functions[name]
	return function, ok
}
