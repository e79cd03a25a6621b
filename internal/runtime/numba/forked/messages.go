package forked

import (
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// request is for server.py, which has a method for each Do. The first has only a Frame.
type request struct {
	Do    string `json:"do"`
	Text  string `json:"text"`
	Width int    `json:"width"`
	Hex   bool   `json:"hex"`
	// These pick the children of an earlier row.
	Handle int      `json:"handle"`
	Start  int64    `json:"start"`
	Count  int64    `json:"count"`
	Fields []string `json:"fields"`
	// Frame is sent again after the program's memory has been written.
	Frame *frameDescription `json:"frame"`
	// Error is the outcome of what the copy has asked for.
	Error string `json:"error,omitempty"`
}

// answer ends a request, unless it asks for something on the way.
type answer struct {
	Error string
	Rows  []row
	Holds bool
	Words []expr.Word
	Typed string
	// Made has the names that the console has bound.
	Made []string

	Say    string
	Undo   *[]span
	Commit *span
	Store  *struct {
		Target string
		Value  row
	}
}

func (a answer) asks() bool { return a.Say != "" || a.Undo != nil || a.Commit != nil || a.Store != nil }

// span is the memory of an array, which a variable leads to.
type span struct {
	Name       string
	Start, End uint64
}

// row is an Array, or else an object that the copy keeps under a Handle.
type row struct {
	Name, Type, Text string
	// Access is its expression, with a NUL in the place of its parent's.
	Access string
	Array  *array
	Handle int
	Items  int64
	Fields []string
}

type array struct {
	types.DType
	Address        uint64
	Shape, Strides []int64
	// IsPrograms means that the same elements lie at that address in the program.
	IsPrograms, IsReadOnly bool
}

type frameDescription struct {
	Caller        uint64                `json:"caller"`
	IsInterpreted bool                  `json:"isInterpreted"`
	File          string                `json:"file"`
	Unbound       []string              `json:"unbound"`
	Variables     []variable            `json:"variables"`
	Catalogues    [][]numba.Description `json:"catalogues"`
}

// variable is Unavailable, or has a Type in a Catalogue, or is foreign.
type variable struct {
	Name        string      `json:"name"`
	Unavailable string      `json:"unavailable,omitempty"`
	Address     uint64      `json:"address"`
	Spans       [][2]uint64 `json:"spans"`
	Catalogue   int         `json:"catalogue"`
	Type        int         `json:"type"`
	*foreignArray
}
