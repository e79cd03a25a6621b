package clc

import (
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// Tree is a parsed expression. Its macros are expanded, and its types and constants looked up.
type Tree struct {
	Root Node
	// Tokens is its length after expansion.
	Tokens int
}

// Node is one of the types below.
type Node any

type (
	// Literal is a number, an enumerator or one of the language's constants.
	Literal struct{ Value types.Value }
	// Name is a variable, or nothing that is known.
	Name struct{ Name string }
	// Unary is one of + - ~ ! * and &.
	Unary struct {
		Operator string
		Operand  Node
	}
	// Binary includes && and ||.
	Binary struct {
		Operator    string
		Left, Right Node
	}
	// Conditional is ?:.
	Conditional struct{ If, Then, Else Node }
	// Comma is C's operator, unless it is the view p,100.
	Comma struct{ Operands []Node }
	// Cast has a nil type for void.
	Cast struct {
		To      types.Type
		Operand Node
	}
	// VectorLiteral is such as (float4)(v.xyz, 1).
	VectorLiteral struct {
		Type  vectors.Type
		Parts []Node
	}
	// Measure is sizeof or vec_step: of the operand, or else of the type.
	Measure struct {
		Operator string
		Type     types.Type
		Operand  Node
	}
	// Member is a member or a swizzle. p->m is parsed as (*p).m.
	Member struct {
		Owner Node
		Name  string
	}
	// Index is owner[index].
	Index struct{ Owner, Index Node }
	// Slice has a nil for each part that is left out.
	Slice struct{ Owner, Start, Stop, Step Node }
	// Call is of a built-in function, unless the program has its own of that name.
	Call struct {
		Name      string
		Own       *Function
		Arguments []Node
	}
	// Reduction is such as a[0:n].sum().
	Reduction struct {
		Owner Node
		Name  string
	}
)
