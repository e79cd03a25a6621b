package target

import "github.com/dap-numba/dap-numba/internal/symbols"

// Librarian is a Runtime that compiles libraries' code too, but for debugging only where it is looked at.
type Librarian interface {
	// ExplainFunction says why no function of some name has code to stop in, or gives "".
	ExplainFunction(name string) string
	// LibraryFunction gives the name to show for a symbol of generated code, if it is a library's function.
	LibraryFunction(symbol string) (name string, ok bool)
}

// nameOf is for a frame that no runtime has described.
func (t *Target) nameOf(machine *symbols.Frame) (name string, isLibrarys bool) {
	name = symbolName(machine)
	if machine.Module == nil || machine.Module.Path != "" || t.isWithheld(machine) {
		return name, false
	}
	for _, librarian := range RuntimesThatAre[Librarian](t.Runtimes) {
		if plain, ok := librarian.LibraryFunction(name); ok {
			return plain, true
		}
	}
	return name, false
}

// isWithheld recognises a frame that its runtime knows, and yet leaves out, such as one that has handed its call over.
func (t *Target) isWithheld(machine *symbols.Frame) bool {
	debug := machine.Module.Debug()
	return t.Modules.Code(machine.Module) != nil && debug != nil && debug.FunctionAt(machine.Position()) != nil
}
