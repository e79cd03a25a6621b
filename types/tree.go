package types

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	// fanOut is the most items, or fields, in a reply that the client did not limit.
	fanOut = 100
	// MaxPage is the most rows that a client can ask for at once.
	MaxPage = 20_000
)

// Client is what the tree must know of whoever shows it.
type Client struct {
	Pages       bool // asks for long sequences a page at a time
	SortsByName bool
}

// Node is a row of the variable tree.
type Node struct {
	Name  string
	Value Value
	// path is the expression that children build on.
	path string
}

// Root makes the top row of a tree. Children's expressions append to path.
func Root(name, path string, value Value) Node { return Node{name, value, path} }

// Expression evaluates to the row's value. It is empty for a row that is only a heading.
func (n Node) Expression() string {
	switch n.Value.(type) {
	case Group, span:
		return ""
	}
	return n.path
}

// Filter selects a kind of children.
type Filter int

// The filters of the protocol.
const (
	All Filter = iota
	Indexed
	Named
)

// Page selects children: the numbered ones, then the named. A zero Count means the rest.
type Page struct {
	Filter       Filter
	Start, Count int64
	// Task is for the work of a Deferred value. If it is nil, that is done Inline.
	Task Task
}

// Expandable reports whether the row has children.
func (n Node) Expandable() bool {
	_, isDeferred := n.Value.(Deferred)
	return isDeferred || n.items().Len() > 0 || len(n.fields()) > 0
}

func (n Node) loaded(task Task) (_ Node, err error) {
	if task == nil {
		task = Inline{}
	}
	if deferred, ok := n.Value.(Deferred); ok {
		n.Value, err = deferred.Load(task)
	}
	return n, err
}

// Counts gives the numbers of children to declare. Zeros make a client ask for all of them at once,
// and receive ranges if they are many.
func (n Node) Counts(client Client) (indexed, named int) {
	length := n.items().Len()
	// A client would number its own chunks from zero.
	if _, isRange := n.Value.(span); isRange || firstNumber(n.Value) != 0 || !client.Pages || length > math.MaxInt32 {
		return 0, 0
	}
	return int(length), len(n.fields())
}

// Children gives one page of rows.
func (n Node) Children(client Client, page Page) ([]Node, error) {
	if page.Start < 0 || page.Count < 0 {
		return nil, fmt.Errorf("start (%d) and count (%d) cannot be negative", page.Start, page.Count)
	}
	n, err := n.loaded(page.Task)
	if err != nil {
		return nil, err
	}
	items, fields := n.items(), n.fields()
	switch page.Filter {
	case Indexed:
		fields = nil
	case Named:
		items = span{}
	case All:
	}
	skipped := min(page.Start, items.Len())
	items.start += skipped
	fields = fields[min(page.Start-skipped, int64(len(fields))):]

	var rows []Node
	if page.Count > 0 {
		items.end = items.start + min(page.Count, items.Len())
		fields = fields[:min(page.Count-items.Len(), int64(len(fields)))]
		if items.Len() > MaxPage {
			return nil, fmt.Errorf("a reply is limited to %d rows; ask for a smaller count", MaxPage)
		}
	}
	if page.Count == 0 && items.Len() > fanOut {
		rows = n.rangeRows(items)
	} else {
		for i := items.start; i < items.end; i++ {
			rows = append(rows, n.itemRow(items.whole, i))
		}
	}
	for _, field := range fields {
		rows = append(rows, n.fieldRow(client, field))
	}
	return rows, nil
}

// Child finds a row by the name that Children gave it.
func (n Node) Child(client Client, name string) (Node, bool) {
	n, err := n.loaded(nil)
	if err != nil {
		return Node{}, false
	}
	items := n.items()
	if _, isLabelled := items.whole.(Labelled); !isLabelled {
		i, err := strconv.ParseInt(strings.Trim(name, "[]"), 10, 64)
		if err == nil && name == IndexName(i) && items.start <= i && i < items.end {
			return n.itemRow(items.whole, i), true
		}
		items = span{}
	}
	for _, field := range n.fields() {
		if row := n.fieldRow(client, field); row.Name == name {
			return row, true
		}
	}
	for i := items.start; i < items.end; i++ {
		if row := n.itemRow(items.whole, i); row.Name == name {
			return row, true
		}
	}
	return Node{}, false
}

func (n Node) extend(access string) string {
	if _, isGroup := n.Value.(Group); access == "" || n.path == "" && !isGroup {
		return ""
	}
	return n.path + access
}

// IndexName is the name of a sequence's item.
func IndexName(i int64) string { return "[" + strconv.FormatInt(i, 10) + "]" }

func (n Node) itemRow(whole Sequence, i int64) Node {
	row := Node{IndexName(i), whole.Item(i), n.extend(IndexName(i))}
	if labelled, ok := whole.(Labelled); ok {
		if row.Name, row.path = labelled.Label(i, n.path); n.path == "" {
			row.path = ""
		}
	}
	return row
}

func (n Node) fieldRow(client Client, field Field) Node {
	row := Node{field.Name, field.Value, n.extend(field.Access)}
	if client.SortsByName && field.SortedName != "" {
		row.Name = field.SortedName
	}
	if _, isGroup := field.Value.(Group); isGroup {
		row.path = n.path
	}
	return row
}

func (n Node) items() span {
	switch value := n.Value.(type) {
	case span:
		return value
	case Sequence:
		return span{whole: value, end: value.Len()}
	}
	return span{}
}

// fields gives the named children, gathered under headings if they are many.
func (n Node) fields() []Field {
	composite, ok := n.Value.(Composite)
	if !ok {
		return nil
	}
	fields := composite.Fields()
	count := int64(len(fields))
	if count <= fanOut {
		return fields
	}
	var groups []Field
	for start, end := range ranges(0, count) {
		group := Group{fields[start].Name + " … " + fields[end-1].Name, fields[start:end]}
		groups = append(groups, Field{Name: rangeName(start, end, count), Value: group})
	}
	return groups
}
