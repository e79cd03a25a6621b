package debugger

import "github.com/dap-numba/dap-numba/types"

// Frame is a call as the user sees it.
type Frame struct {
	Name string
	// File is empty where there is no source.
	File string
	Line int
	// Library marks a frame with a File that is nonetheless not the user's.
	Library bool
	// PC is the address of the next instruction, or 0.
	PC uint64
	// Environment is nil for a frame with no variables.
	Environment Environment
}

// Evaluator is as much of a frame as a breakpoint needs.
type Evaluator interface {
	// Holds evaluates a condition.
	Holds(q *Query, condition string) (bool, error)
	// Text evaluates an expression, and writes it as the language would print it.
	Text(q *Query, expression string, width int) (string, error)
}

// Environment is a frame's variables, and its language.
type Environment interface {
	Scopes(q *Query) ([]Scope, error)
	Evaluate(q *Query, expression string, purpose Purpose) (Variable, error)
	// Assign stores one expression's value in another, and gives the target as it then is.
	Assign(q *Query, target, value string) (Variable, error)
	// Complete offers the words that can end a text.
	Complete(q *Query, text string) ([]Completion, error)
	// Open gives an expression's value as one that is read from memory, for an array viewer or a data breakpoint.
	Open(q *Query, expression string) (Container, error)
}

// Purpose is what an expression is evaluated for, in the protocol's words.
type Purpose string

// The purposes that are told apart.
const (
	ForConsole   Purpose = "repl" // which may assign
	ForClipboard Purpose = "clipboard"
	ForWatch     Purpose = "watch"
	ForHover     Purpose = "hover" // which never runs the program's code
	// ForReport is our own, for `run -p`. It takes what the console takes, and gives a row as a watch does.
	ForReport Purpose = "dap-numba/report"
)

// Container is a scope, or a row with children.
type Container interface {
	Variables(q *Query, page types.Page) ([]Variable, error)
	// Set stores an expression's value in a child, and gives the child as it then is.
	Set(q *Query, name, value string) (Variable, error)
	// Node gives the container's own value, as one that is read from memory.
	Node(q *Query) (types.Node, error)
	// Child does the same for a child. It never scans.
	Child(q *Query, name string) (types.Node, error)
}

// Scope is a set of a frame's variables.
type Scope struct {
	Name      string
	IsLocals  bool
	Expensive bool
	Container Container
}

// Variable is a row.
type Variable struct {
	Name, Value, Type string
	// Expression, if set, evaluates to it.
	Expression string
	// Addr, unless it is 0, is where an array's first element lies, or a pointer's target.
	Addr uint64
	// Attributes are the protocol's hints, such as "readOnly".
	Attributes []string
	// Children is nil if it has none. Indexed and Named count them, for a client that pages.
	Children       Container
	Indexed, Named int
}

// Completion is a word that can replace the end of a text.
type Completion struct {
	Label, Kind string
	// Length is how much it replaces, in UTF-16 units.
	Length int
}
