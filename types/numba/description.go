// Package numba decodes Numba's values and writes them as Python would.
//
// The agent inside the debuggee describes each type, with the offsets that the compiler really
// used. A Catalogue turns those descriptions into types.
package numba

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/dap-numba/dap-numba/types"
)

// Description is a Numba type as the agent describes it. Which fields matter depends on Kind.
type Description struct {
	Kind string `json:"kind"`
	Name string `json:"name"` // Numba's name for the type
	Size uint64 `json:"size"`

	// Of is the type of a container's items, or the type that another wraps.
	Of      int      `json:"of"`
	Key     int      `json:"key"`
	Members []Member `json:"members"`
	// Text is a constant's repr, a time's unit, a class's name, or NumPy's name for an array's dtype.
	Text       string `json:"text"`
	Characters []rune `json:"characters"` // of a string literal

	Rank     int      `json:"rank"`
	RowNames []string `json:"rowNames"` // Numba's names for an array indexed once, twice, ...
	Shape    []int64  `json:"shape"`    // of a sub-array in a record
	ReadOnly bool     `json:"readOnly"`
}

// Member is a part of a structure, or a case of an enumeration.
type Member struct {
	Name   string `json:"name"`
	Offset uint64 `json:"offset"`
	Type   int    `json:"type"`
	Text   string `json:"text"` // the repr of a case's value
}

// Catalogue is a list of descriptions, which refer to each other by number, from 1.
type Catalogue struct {
	descriptions []Description
	mu           sync.Mutex // a long scan may reach an instance, which builds its members late
	built        map[int]types.Type
}

// NewCatalogue takes descriptions that need not be sound.
func NewCatalogue(descriptions []Description) *Catalogue {
	return &Catalogue{descriptions: descriptions, built: map[int]types.Type{}}
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Catalogue) UnmarshalJSON(data []byte) error {
	c.built = map[int]types.Type{}
	return json.Unmarshal(data, &c.descriptions)
}

func (c *Catalogue) description(number int) *Description {
	if c == nil || number < 1 || number > len(c.descriptions) {
		return nil
	}
	return &c.descriptions[number-1]
}

// Type builds a type. One that is unknown or ill described gives unavailable values.
func (c *Catalogue) Type(number int) types.Type {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	return c.build(number)
}

func (c *Catalogue) build(number int) types.Type {
	d := c.description(number)
	if d == nil {
		return types.Opaque{Reason: "the type's description is incomplete"}
	}
	if c.built[number] == nil {
		c.built[number] = d.simpleType()
	}
	if c.built[number] == nil {
		// Only an instance may lead back to itself, and it builds its members late.
		c.built[number] = types.Opaque{Layout: d.layout(), Reason: "the type contains itself"}
		c.built[number] = c.compoundType(d)
	}
	return c.built[number]
}

func (d *Description) layout() types.Layout { return types.Layout{Label: d.Name, Bytes: d.Size} }

// simpleType gives nil for a type that refers to others.
func (d *Description) simpleType() types.Type {
	layout := d.layout()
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
		return constantType{layout, types.Text{Type: d.Name, Text: d.Text}}
	case "unavailable":
		return types.Opaque{Layout: layout, Reason: d.Text}
	case "literal string":
		return constantType{layout, NewString(d.Characters, false)}
	case "string":
		return stringType{layout}
	case "bytes":
		return bytesType{layout}
	case "fixed bytes", "fixed string":
		return fixedTextType{layout, d.Kind == "fixed bytes"}
	case "range", "slice":
		return intervalType{layout, d.Kind == "slice"}
	case "random generator":
		return randomType{layout, d.Text, d.Members}
	case "address":
		return addressType{layout}
	}
	return nil
}

func (c *Catalogue) compoundType(d *Description) types.Type {
	layout := d.layout()
	switch d.Kind {
	case "array", "sub-array":
		return c.arrayType(d)
	case "reference":
		return referenceType{layout, c.build(d.Of)}
	case "enum":
		return enumType{layout, d.Text, c.build(d.Of), d.Members}
	case "list":
		return typedListType{layout, c.build(d.Of)}
	case "dict":
		return typedTableType{layout, c.build(d.Key), c.build(d.Of)}
	case "set":
		return typedTableType{layout, c.build(d.Key), nil}
	case "instance":
		return instanceType{layout, d.Text, func() []member {
			c.mu.Lock()
			defer c.mu.Unlock()
			return c.members(d)
		}}
	case "tuple", "fixed list", "fixed dict", "record", "struct", "optional", "reflected list", "reflected set":
		return structureType{layout, d.Kind, d.Text, c.members(d)}
	}
	return types.Opaque{Layout: layout, Reason: fmt.Sprintf("values of type %s cannot be shown", d.Name)}
}

type member struct {
	name   string
	offset uint64
	typ    types.Type
	// elements describes an array of this member, as a record array's field gives.
	elements elements
}

func (c *Catalogue) members(d *Description) []member {
	members := make([]member, len(d.Members))
	for i, m := range d.Members {
		members[i] = member{name: m.Name, offset: m.Offset, typ: c.build(m.Type)}
		if of := c.description(m.Type); of != nil && d.Kind == "record" {
			members[i].elements = elementsOf(of, "")
		}
	}
	return members
}
