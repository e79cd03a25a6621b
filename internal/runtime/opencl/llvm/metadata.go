package llvm

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
)

// Node is a piece of metadata: a tuple, or one with a Kind and named fields. A nil one has no fields.
type Node struct {
	ID     int
	Kind   string // such as DILocation
	module *Module
	fields map[string]string
	items  []string
}

// Node finds a node by its name, such as !12 or !llvm.dbg.cu, or gives nil.
func (m *Module) Node(id string) *Node {
	text, ok := m.metadata[id]
	if known := m.nodes[id]; known != nil || !ok {
		return known
	}
	node := &Node{module: m}
	node.ID, _ = strconv.Atoi(id[1:]) // 0 for a named one
	text = strings.TrimPrefix(text, "distinct ")
	if open := strings.IndexAny(text, "({"); open > 0 {
		node.Kind = text[1:open]
		node.items = Split(text[open+1 : len(text)-1])
	}
	if node.Kind != "" {
		node.fields = map[string]string{}
		for _, field := range node.items {
			key, value, _ := strings.Cut(field, ": ")
			node.fields[key] = value
		}
	}
	m.nodes[id] = node
	return node
}

// Word gives a field as it is written, or "".
func (n *Node) Word(field string) string {
	if n == nil {
		return ""
	}
	return n.fields[field]
}

var escape = regexp.MustCompile(`\\(\\|[0-9A-F]{2})`)

// Unquote gives the text that a string, or a name after its sign, stands for.
func Unquote(quoted string) string {
	return escape.ReplaceAllStringFunc(strings.Trim(quoted, `"`), func(escaped string) string {
		if character, err := hex.DecodeString(escaped[1:]); err == nil {
			return string(character)
		}
		return `\`
	})
}

// Text gives a field that is a string.
func (n *Node) Text(field string) string { return Unquote(n.Word(field)) }

// Int gives a field that is a number, or 0.
func (n *Node) Int(field string) int64 {
	if number, err := strconv.ParseInt(n.Word(field), 10, 64); err == nil {
		return number
	}
	unsigned, _ := strconv.ParseUint(n.Word(field), 10, 64)
	return int64(unsigned)
}

// Get gives a field that is another node.
func (n *Node) Get(field string) *Node {
	if n == nil {
		return nil
	}
	return n.module.Node(n.fields[field])
}

// Item gives a member of a tuple, or nil for a null one.
func (n *Node) Item(index int) *Node {
	if n == nil || index >= len(n.items) {
		return nil
	}
	return n.module.Node(n.items[index])
}

// Items gives the nodes in a tuple, without the null ones.
func (n *Node) Items() (items []*Node) {
	if n == nil {
		return nil
	}
	for _, id := range n.items {
		if item := n.module.Node(id); item != nil {
			items = append(items, item)
		}
	}
	return items
}

// Words gives the members of a tuple as they are written.
func (n *Node) Words() []string {
	if n == nil {
		return nil
	}
	return n.items
}
