// Package numba decodes Numba's values and writes them as Python would.
//
// The agent inside the debuggee describes each type, with the offsets that the compiler really
// used. This package turns such a Description into a types.Type.
package numba

import (
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

// Description is a Numba type as the agent describes it. Which fields matter depends on Kind.
type Description struct {
	Kind string `json:"kind"`
	Name string `json:"name"` // Numba's name for the type
	Size uint64 `json:"size"`

	// Of is the type of an array's elements, or the type that another wraps.
	Of      *Description `json:"of"`
	Members []Member     `json:"members"`
	// Text is a constant's repr, a time's unit, or NumPy's name for an array's dtype.
	Text string `json:"text"`

	Rank     int      `json:"rank"`
	RowNames []string `json:"rowNames"` // Numba's names for an array indexed once, twice, ...
	Shape    []int64  `json:"shape"`    // of a sub-array in a record
}

// Member is a part of a tuple or a record.
type Member struct {
	Name   string      `json:"name"`
	Offset uint64      `json:"offset"`
	Type   Description `json:"type"`
}

// Type builds the type. One that is unknown or ill described gives unavailable values.
func (d *Description) Type() types.Type {
	if d == nil {
		return types.Opaque{Reason: "the type's description is incomplete"}
	}
	layout := types.Layout{Label: d.Name, Bytes: d.Size}
	switch d.Kind {
	case "int", "uint":
		return types.IntType{Layout: layout, Signed: d.Kind == "int"}
	case "float":
		return types.FloatType{Layout: layout}
	case "complex":
		return complexType{layout}
	case "bool":
		return boolType{layout, 0xff}
	case "bit":
		return boolType{layout, 1}
	case "datetime", "timedelta":
		return timeType{layout, d.Text, d.Kind == "timedelta"}
	case "constant":
		return constantType{layout, d.Text}
	case "string":
		return stringType{layout}
	case "fixed bytes":
		return fixedTextType{layout, true}
	case "fixed string":
		return fixedTextType{layout, false}
	case "tuple":
		return tupleType{layout, d.members()}
	case "record":
		return recordType{layout, d.members()}
	case "reference":
		return referenceType{layout, d.Of.Type()}
	case "array", "sub-array":
		return newArrayType(d)
	}
	return types.Opaque{Layout: layout, Reason: fmt.Sprintf("values of type %s cannot be shown", d.Name)}
}

type member struct {
	name   string
	offset uint64
	typ    types.Type
}

func (d *Description) members() []member {
	members := make([]member, len(d.Members))
	for i, m := range d.Members {
		members[i] = member{m.Name, m.Offset, m.Type.Type()}
	}
	return members
}
