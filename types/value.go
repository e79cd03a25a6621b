// Package types says what a value is, whatever language it comes from.
//
// A Type placed at an address gives a Value. A Value writes itself on one Line, and offers its
// children one at a time, so that the cost of showing it follows the rows shown and not the size of
// the data. Node turns values into the rows that a client can page through.
//
// Memory is untrusted: whatever cannot be read, or makes no sense, becomes an Unavailable value.
package types

import "fmt"

// Type is a memory layout.
type Type interface {
	Name() string
	Size() uint64
	// At reads no more than a fixed-size header.
	At(mem Memory, addr uint64) Value
}

// Value is something that a row shows.
type Value interface {
	TypeName() string
	Format(*Line)
}

// Sequence is a value with numbered children.
type Sequence interface {
	Value
	Len() int64
	// Item requires 0 <= i < Len().
	Item(i int64) Value
}

// Labelled is a Sequence whose items are not reached by their numbers.
type Labelled interface {
	// Label gives an item's name, and its expression given that of the whole.
	Label(i int64, path string) (name, expression string)
}

// Based is a Labelled sequence whose items are numbered from something other than zero.
type Based interface{ FirstNumber() int64 }

// Composite is a value with named children.
type Composite interface {
	Value
	Fields() []Field
}

// Indexer is a value that an expression indexes by rules of its own, not as a Sequence.
type Indexer interface {
	Index(i int64) (Value, error)
}

// Attributer is a value with members that expressions can name beyond its Fields.
type Attributer interface {
	Attribute(name string) (Value, bool)
}

// Field is a named child.
type Field struct {
	Name string
	// SortedName, if set, replaces Name for clients that sort rows by name.
	SortedName string
	// Access is appended to the parent's expression to give the child's. Empty means there is none.
	Access string
	Value  Value
}

// Lookup finds a field by name.
func Lookup(fields []Field, name string) (Value, bool) {
	for _, field := range fields {
		if field.Name == name {
			return field.Value, true
		}
	}
	return nil, false
}

// Member finds an attribute or a field by name.
func Member(value Value, name string) (Value, bool) {
	if attributer, ok := value.(Attributer); ok {
		if member, ok := attributer.Attribute(name); ok {
			return member, true
		}
	}
	if composite, ok := value.(Composite); ok {
		return Lookup(composite.Fields(), name)
	}
	return nil, false
}

// Unavailable stands for a value that cannot be known.
type Unavailable struct{ Type, Reason string }

// Unavailablef makes an Unavailable of a type, with a formatted reason.
func Unavailablef(t Type, format string, args ...any) Unavailable {
	return Unavailable{Type: t.Name(), Reason: fmt.Sprintf(format, args...)}
}

// TypeName implements Value.
func (u Unavailable) TypeName() string { return u.Type }

// Format implements Value.
func (u Unavailable) Format(line *Line) { line.Text("<unavailable: " + u.Reason + ">") }

// Text is a value that is shown as given.
type Text struct{ Type, Text string }

// TypeName implements Value.
func (t Text) TypeName() string { return t.Type }

// Format implements Value.
func (t Text) Format(line *Line) { line.Text(t.Text) }

// Group is a heading over fields, such as a scope or [info]. It is no value of the program's: its
// members' expressions build on that of the value above it.
type Group struct {
	Summary string
	Members []Field
}

// TypeName implements Value.
func (Group) TypeName() string { return "" }

// Format implements Value.
func (g Group) Format(line *Line) { line.Text(g.Summary) }

// Fields implements Composite.
func (g Group) Fields() []Field { return g.Members }

// Deferred is a value whose row costs nothing. Its children are those of what Load gives.
type Deferred struct {
	Type, Summary string
	Load          func(Task) (Value, error)
}

// TypeName implements Value.
func (d Deferred) TypeName() string { return d.Type }

// Format implements Value.
func (d Deferred) Format(line *Line) { line.Text(d.Summary) }

// Layout supplies the Name and Size methods of a Type that embeds it.
type Layout struct {
	Label string
	Bytes uint64
}

// Name implements Type.
func (l Layout) Name() string { return l.Label }

// Size implements Type.
func (l Layout) Size() uint64 { return l.Bytes }

// Opaque is a type whose values cannot be decoded.
type Opaque struct {
	Layout
	Reason string
}

// At implements Type.
func (t Opaque) At(Memory, uint64) Value { return Unavailable{t.Label, t.Reason} }
