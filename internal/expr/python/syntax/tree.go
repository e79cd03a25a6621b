// Package syntax parses Python expressions. The evaluator and the compiler of conditions share its tree.
package syntax

import "math/big"

// Node is one of the types below.
type Node interface{ node() }

// The literals. True, False and None are Names.
type (
	// Int is an integer.
	Int struct{ Value *big.Int }
	// Float is a real number or, if Imaginary, one with a j.
	Float struct {
		Value     float64
		Imaginary bool
	}
	// String is a str or a bytes.
	String struct {
		Characters []rune
		IsBytes    bool
	}
	// Ellipsis is three dots.
	Ellipsis struct{}
	// Tuple is items with commas.
	Tuple struct{ Items []Node }
	// List is items in square brackets.
	List struct{ Items []Node }
)

// The operators.
type (
	// Unary is -, +, ~ or not.
	Unary struct {
		Operator string
		Operand  Node
	}
	// Binary is an arithmetic or bitwise operator.
	Binary struct {
		Operator    string
		Left, Right Node
	}
	// Logical is two or more operands joined by and, or else by or.
	Logical struct {
		IsOr     bool
		Operands []Node
	}
	// Comparison is a chain, with one operator fewer than operands.
	Comparison struct {
		Operators []string
		Operands  []Node
	}
	// Conditional is Then if If else Else.
	Conditional struct{ If, Then, Else Node }
)

// Names, and what can follow one.
type (
	// Name is normalised as Python normalises it.
	Name struct{ Name string }
	// Attribute is Owner.Name.
	Attribute struct {
		Owner Node
		Name  string
	}
	// Subscript is Owner[Key].
	Subscript struct{ Owner, Key Node }
	// Slice is Start:Stop:Step, in which any may be nil.
	Slice struct{ Start, Stop, Step Node }
	// Call has positional arguments, then Keywords.
	Call struct {
		Function  Node
		Arguments []Node
		Keywords  []Keyword
	}
	// Keyword is a named argument.
	Keyword struct {
		Name  string
		Value Node
	}
)

func (Int) node()         {}
func (Float) node()       {}
func (String) node()      {}
func (Ellipsis) node()    {}
func (Tuple) node()       {}
func (List) node()        {}
func (Unary) node()       {}
func (Binary) node()      {}
func (Logical) node()     {}
func (Comparison) node()  {}
func (Conditional) node() {}
func (Name) node()        {}
func (Attribute) node()   {}
func (Subscript) node()   {}
func (Slice) node()       {}
func (Call) node()        {}

// Dotted gives the text of a name, or of a name's attribute such as np.isnan. Otherwise it gives "".
func Dotted(n Node) string {
	switch n := n.(type) {
	case Name:
		return n.Name
	case Attribute:
		if owner, ok := n.Owner.(Name); ok {
			return owner.Name + "." + n.Name
		}
	}
	return ""
}
