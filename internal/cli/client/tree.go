package client

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"
)

// Row is a row of an editor's variable tree.
type Row struct {
	dap.Variable
	// IsScope marks a row whose children even nvim-dap leaves in their order.
	IsScope   bool
	Expensive bool
	// start is set in a chunk, a row that the editor makes up for a part of its parent's items.
	start int
}

// pageSize is the most items that VS Code asks for at once.
const pageSize = 100

// Expand gives the rows that the profile's editor shows under one.
func (c *Client) Expand(row Row) ([]Row, error) {
	if row.VariablesReference == 0 {
		return nil, nil
	}
	request := dap.VariablesArguments{VariablesReference: row.VariablesReference}
	if !c.Profile.Pages || row.IndexedVariables == 0 {
		rows, err := c.rows(request)
		if c.Profile.SortsRows && !row.IsScope {
			slices.SortStableFunc(rows, func(a, b Row) int { return compareNames(a.Name, b.Name) })
		}
		return rows, err
	}
	items, err := c.items(row)
	if err != nil || row.NamedVariables == 0 {
		return items, err
	}
	request.Filter = "named"
	named, err := c.rows(request)
	return append(items, named...), err
}

func (c *Client) items(row Row) (chunks []Row, err error) {
	count := row.IndexedVariables
	if count <= pageSize {
		return c.rows(dap.VariablesArguments{VariablesReference: row.VariablesReference, Filter: "indexed", Start: row.start, Count: count})
	}
	size := pageSize
	for count > size*pageSize {
		size *= pageSize
	}
	for start := row.start; start < row.start+count; start += size {
		length := min(size, row.start+count-start)
		name := fmt.Sprintf("[%d:%d]", start, start+length)
		chunks = append(chunks, Row{Variable: dap.Variable{Name: name, VariablesReference: row.VariablesReference, IndexedVariables: length}, start: start})
	}
	return chunks, nil
}

func (c *Client) rows(request dap.VariablesArguments) (rows []Row, err error) {
	variables, err := c.Variables(request)
	for _, variable := range variables {
		rows = append(rows, Row{Variable: variable})
	}
	return rows, err
}

// compareNames orders as nvim-dap does: by number if both names are one, else as text.
func compareNames(a, b string) int {
	first, errFirst := strconv.Atoi(strings.Trim(a, "[]"))
	second, errSecond := strconv.Atoi(strings.Trim(b, "[]"))
	if errFirst == nil && errSecond == nil {
		return cmp.Compare(first, second)
	}
	return strings.Compare(a, b)
}
