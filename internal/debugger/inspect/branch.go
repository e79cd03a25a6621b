package inspect

import (
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

// branch is a row with children.
type branch struct {
	frame *Frame // where a new value is evaluated; nil if nothing here can be set
	// node is a function, because a group holds its members' values, which an assignment makes stale.
	node func() types.Node
}

var _ debugger.Container = branch{}

func newBranch(frame *Frame, node func() types.Node) debugger.Container { return branch{frame, node} }

// Group holds rows that belong to no frame, and cannot be set.
func Group(name string, members func() []types.Field) debugger.Container {
	return newBranch(nil, func() types.Node { return types.Root(name, "", types.Group{Members: members()}) })
}

// Row shows a value that belongs to no frame, so that nothing under it can be set.
func Row(q *debugger.Query, node types.Node) debugger.Variable { return rowOf(q, nil, node) }

// Holding is the container of such a value.
func Holding(node types.Node) debugger.Container {
	return newBranch(nil, func() types.Node { return node })
}

func (b branch) Node(*debugger.Query) (types.Node, error) { return b.node(), nil }

func (b branch) Variables(q *debugger.Query, page types.Page) ([]debugger.Variable, error) {
	parent := b.node()
	page.Task = q
	children, err := parent.Children(q.Tree, page)
	if err != nil {
		return nil, err
	}
	rows := make([]debugger.Variable, len(children))
	for i, child := range children {
		rows[i] = rowOf(q, b.frame, child)
		_, isGroup := child.Value.(types.Group)
		if isGroup && rows[i].Children != nil && !isDeferred(parent) {
			rows[i].Children = b.groupNamed(q.Tree, child.Name)
		}
	}
	return rows, nil
}

// groupNamed finds a child anew each time, like a scope.
func (b branch) groupNamed(client types.Client, name string) debugger.Container {
	return newBranch(b.frame, func() types.Node {
		current, _ := b.node().Child(client, name) // a group's name does not change during a stop
		return current
	})
}

// isDeferred recognises a row whose children are worked out when it is opened, as by a scan.
func isDeferred(node types.Node) bool {
	_, deferred := node.Value.(types.Deferred)
	return deferred
}

var errNoVariable = errors.New("it is no variable of the program's")

func (b branch) Child(q *debugger.Query, name string) (types.Node, error) {
	parent := b.node()
	if isDeferred(parent) {
		return types.Node{}, errNoVariable
	}
	child, ok := parent.Child(q.Tree, name)
	if !ok {
		return child, fmt.Errorf("there is no row named %.80q here", name)
	}
	return child, nil
}

func (b branch) Set(q *debugger.Query, name, value string) (debugger.Variable, error) {
	child, err := b.Child(q, name)
	if b.frame == nil || errors.Is(err, errNoVariable) {
		err = fmt.Errorf("cannot set %.80s: %w", name, errNoVariable)
	}
	if err != nil {
		return debugger.Variable{}, err
	}
	return b.frame.store(q, child, value)
}

func rowOf(q *debugger.Query, frame *Frame, node types.Node) debugger.Variable {
	row := debugger.Variable{
		Name:       node.Name,
		Value:      types.Summary(node.Value, q.Style),
		Type:       node.Value.TypeName(),
		Expression: node.Expression(),
		Addr:       addressOf(node.Value),
	}
	if node.Expandable() {
		row.Children = newBranch(frame, func() types.Node { return node })
		row.Indexed, row.Named = node.Counts(q.Tree)
	}
	return row
}

// addressOf gives where an array's first element lies, or a pointer's target, or else 0. It reads nothing.
func addressOf(value types.Value) uint64 {
	const nullPage = 4096
	var place types.Place
	switch value := value.(type) {
	case c.Pointing:
		place = types.Place{Memory: value.Pointer().Memory, Addr: value.Pointer().Addr}
	case interface{ Origin() types.Place }:
		place = value.Origin()
	}
	// What an expression has computed lies in memory that cannot be written.
	_, isProgram := place.Memory.(types.Writer)
	if !isProgram || place.Addr < nullPage {
		return 0
	}
	return place.Addr
}
