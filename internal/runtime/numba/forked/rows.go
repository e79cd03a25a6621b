package forked

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

func (f *Frame) arrayOf(r *replica, a *array) numba.Array {
	var mem types.Memory = r
	switch {
	case a.IsPrograms && a.IsReadOnly:
		mem = types.ReadOnly(f.Memory, "the array is read-only")
	case a.IsPrograms:
		mem = f.Memory
	}
	return numba.ArrayOf(types.Numbers{Strided: types.Strided{Memory: mem, Addr: a.Address, Shape: a.Shape, Strides: a.Strides}, DType: a.DType})
}

// variableOf takes the expression that leads to the row, if there is one.
func (f *Frame) variableOf(q *debugger.Query, r *replica, described row, path string) debugger.Variable {
	name := types.Printable(described.Name)
	if described.Array != nil {
		shown := inspect.Row(q, types.Root(name, path, f.arrayOf(r, described.Array)))
		shown.Type = described.Type
		return f.withSetting(shown)
	}
	shown := debugger.Variable{Name: name, Value: printable(described.Text, q.Style.Width > 0), Type: types.Printable(described.Type), Expression: path}
	outline := types.Root(name, path, outline{described})
	if outline.Expandable() {
		shown.Children = object{f, r, described.Handle, path, outline}
		shown.Indexed, shown.Named = outline.Counts(q.Tree)
	}
	return shown
}

// printable keeps a repr's lines only where there is room for them.
func printable(text string, keepsLines bool) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !keepsLines && i > 0 {
			line = strings.TrimSpace(line)
		}
		lines[i] = types.Printable(line)
	}
	if keepsLines {
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines, " ")
}

// outline stands for an object, so that package types can page its children before any is fetched.
type outline struct{ row }

// wanted stands for a child: a field if it has a name, and otherwise an item.
type wanted struct {
	name string
	item int64
}

func (outline) TypeName() string         { return "" }
func (outline) Format(*types.Line)       {}
func (o outline) Len() int64             { return o.Items }
func (outline) Item(i int64) types.Value { return wanted{item: i} }
func (wanted) TypeName() string          { return "" }
func (wanted) Format(line *types.Line)   { line.Text("…") }

func (o outline) Fields() (fields []types.Field) {
	for _, name := range o.row.Fields {
		fields = append(fields, types.Field{Name: name, Value: wanted{name: name}})
	}
	return fields
}

// object is one that a copy holds, or a range of its children.
type object struct {
	frame   *Frame
	replica *replica
	handle  int
	path    string
	outline types.Node
}

var _ debugger.Container = object{}

func (o object) ask(q *debugger.Query, wanted request) ([]row, error) {
	if o.frame.replica != o.replica {
		return nil, errGone
	}
	wanted.Handle = o.handle
	got, from, err := o.frame.ask(q, wanted)
	if err == nil && from != o.replica { // it was replaced while this waited
		err = errGone
	}
	return got.Rows, err
}

func (o object) Variables(q *debugger.Query, page types.Page) ([]debugger.Variable, error) {
	nodes, err := o.outline.Children(q.Tree, page)
	if err != nil {
		return nil, err
	}
	var ranges []debugger.Variable
	fetch := request{Do: "children"}
	for _, node := range nodes {
		child, isChild := node.Value.(wanted)
		switch {
		case !isChild:
			part := o
			part.outline = node
			ranges = append(ranges, debugger.Variable{Name: node.Name, Children: part})
		case child.name != "":
			fetch.Fields = append(fetch.Fields, child.name)
		default:
			fetch.Start = child.item - fetch.Count
			fetch.Count++
		}
	}
	rows, err := o.ask(q, fetch)
	if err != nil {
		return failureRow(q, err)
	}
	for _, child := range rows {
		ranges = append(ranges, o.frame.variableOf(q, o.replica, child, o.pathOf(child)))
	}
	return ranges, nil
}

// failureRow keeps a copy's failure to the rows that it was for.
func failureRow(q *debugger.Query, err error) ([]debugger.Variable, error) {
	if errors.Is(err, debugger.ErrCancelled) {
		return nil, err
	}
	return []debugger.Variable{inspect.Row(q, types.Root("(variables)", "", types.Unavailable{Reason: err.Error()}))}, nil
}

func (o object) pathOf(child row) string {
	if o.path == "" && strings.Contains(child.Access, "\x00") {
		return ""
	}
	return strings.Replace(child.Access, "\x00", o.path, 1)
}

func (object) Set(_ *debugger.Query, name, _ string) (debugger.Variable, error) {
	return debugger.Variable{}, fmt.Errorf("cannot set %.80s: Python is frozen at this stop, so the write would be lost", name)
}

func (o object) Node(q *debugger.Query) (types.Node, error) {
	rows, err := o.ask(q, request{Do: "open"})
	if err != nil {
		return types.Node{}, err
	}
	return types.Root(o.outline.Name, o.path, o.frame.arrayOf(o.replica, rows[0].Array)), nil
}

var errNotInMemory = errors.New("this row is known only to the interpreter")

func (object) Child(*debugger.Query, string) (types.Node, error) { return types.Node{}, errNotInMemory }

// scope is an interpreted frame's Locals or Globals. It makes no copy until it is opened.
type scope struct {
	object
	name string
}

func (s scope) Variables(q *debugger.Query, page types.Page) ([]debugger.Variable, error) {
	got, r, err := s.frame.ask(q, request{Do: "scope", Text: s.name})
	if err != nil {
		return failureRow(q, err)
	}
	return object{s.frame, r, got.Rows[0].Handle, "", types.Root(s.name, "", outline{got.Rows[0]})}.Variables(q, page)
}

func (scope) Node(*debugger.Query) (types.Node, error) { return types.Node{}, errNotInMemory }

// settable is a container that is read from memory, whose rows can be set to any Python expression.
type settable struct {
	debugger.Container
	frame *Frame
}

func (f *Frame) withSetting(shown debugger.Variable) debugger.Variable {
	if shown.Children != nil {
		shown.Children = settable{shown.Children, f}
	}
	return shown
}

func (s settable) Variables(q *debugger.Query, page types.Page) ([]debugger.Variable, error) {
	rows, err := s.Container.Variables(q, page)
	for i, shown := range rows {
		rows[i] = s.frame.withSetting(shown)
	}
	return rows, err
}

func (s settable) Set(q *debugger.Query, name, value string) (debugger.Variable, error) {
	fromMemory := func() (debugger.Variable, error) { return s.Container.Set(q, name, value) }
	child, err := s.Child(q, name)
	if err != nil || child.Expression() == "" {
		return fromMemory()
	}
	return s.frame.assign(q, child.Expression(), value, fromMemory)
}
