package clc

import "github.com/dap-numba/dap-numba/types"

// Program is what an expression can name besides variables and the language's own words.
type Program interface {
	// Macro finds one of the program's own or a -D macro, as it is defined at the stop.
	Macro(name string) (Macro, bool)
	Enumerator(name string) (types.Value, bool)
	// Type finds a typedef such as "cell", or a tag such as "struct cell", "union u" or "enum mode".
	Type(name string) (types.Type, bool)
	// Function finds one of the program's own helpers.
	Function(name string) (Function, bool)
}

// Macro is a #define. A variadic one's last parameter is "...".
type Macro struct {
	IsFunction bool
	Parameters []string
	Body       string
}

// Function is a helper that an expression can call.
type Function struct {
	Parameters []types.Type
	// Call takes the bytes of each argument, converted to its parameter's type.
	Call func(task types.Task, arguments [][]byte) (types.Value, error)
}

// unknownProgram names nothing.
type unknownProgram struct{}

func (unknownProgram) Macro(string) (Macro, bool)            { return Macro{}, false }
func (unknownProgram) Enumerator(string) (types.Value, bool) { return nil, false }
func (unknownProgram) Type(string) (types.Type, bool)        { return nil, false }
func (unknownProgram) Function(string) (Function, bool)      { return Function{}, false }
