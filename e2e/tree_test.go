package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/cli/client"
)

var (
	pathStep  = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)
	rangeName = regexp.MustCompile(`^\[(\d+):(\d+)\]$`)
)

// expand opens a row, and holds the adapter to its promise of short replies.
func (e *editor) expand(row client.Row) ([]client.Row, error) {
	rows, err := e.Expand(row)
	if len(rows) > 128 {
		return nil, fmt.Errorf("%s has %d rows in one reply", row.Name, len(rows))
	}
	return rows, err
}

// find clicks down to a row such as a[2].x, or Globals/G, and gives its parent too.
func (e *editor) find(path string) (row, parent client.Row, err error) {
	scope := "Locals"
	if name, rest, ok := strings.Cut(path, "/"); ok {
		scope, path = name, rest
	}
	row, err = e.scope(scope)
	for _, name := range pathStep.FindAllString(path, -1) {
		if err == nil {
			row, parent, err = e.child(row, name)
		}
	}
	return row, parent, err
}

func (e *editor) child(parent client.Row, name string) (row, holder client.Row, err error) {
	rows, err := e.expand(parent)
	if err != nil {
		return row, parent, err
	}
	index, notIndex := strconv.ParseInt(strings.Trim(name, "[]"), 10, 64)
	for _, row := range rows {
		if row.Name == name {
			return row, parent, nil
		}
		if bounds := rangeName.FindStringSubmatch(row.Name); bounds != nil && notIndex == nil {
			start, _ := strconv.ParseInt(bounds[1], 10, 64)
			if end, _ := strconv.ParseInt(bounds[2], 10, 64); start <= index && index < end {
				return e.child(row, name)
			}
		}
	}
	return row, parent, fmt.Errorf("%s has no row %s among %s", parent.Name, name, names(rows))
}

func names(rows []client.Row) string {
	var all []string
	for _, row := range rows {
		all = append(all, row.Name)
	}
	return strings.Join(all, " ")
}

// checkExpression confirms that a row's evaluateName gives the same value.
func (e *editor) checkExpression(row client.Row) error {
	again, err := e.evaluate(row.EvaluateName, "watch")
	if err != nil || again.Value != row.Value {
		return fmt.Errorf("row %s is %s, but its expression %q gives %s (%w)", row.Name, row.Value, row.EvaluateName, again.Value, err)
	}
	return nil
}

// expected is a row as testdata/lib/oracle.py writes it.
type expected struct {
	Value    string              `json:"value"` // in full, however long
	Type     string              `json:"type"`
	Children map[string]expected `json:"children"`
	// IsHeading marks a row that is no value of the program's.
	IsHeading bool `json:"heading"`
	// IsClosed marks one whose children are tested elsewhere.
	IsClosed bool `json:"closed"`
}

// matches allows a long value to be cut short, so long as what is left is true.
func (x expected) matches(shown string) bool {
	kept, _, isCut := strings.Cut(shown, "…")
	return shown == x.Value || isCut && len([]rune(x.Value)) > 200 && strings.HasPrefix(x.Value, kept)
}

// compareLocals checks the whole tree under each variable that the oracle's file names.
func (e *editor) compareLocals(file string) error {
	data, err := os.ReadFile(file)
	var variables map[string]expected
	if err == nil {
		err = json.Unmarshal(data, &variables)
	}
	if err != nil || len(variables) == 0 {
		return fmt.Errorf("the oracle gave nothing: %w\n%s", err, e.transcript())
	}
	for name, want := range variables {
		row, _, err := e.find(name)
		if err == nil {
			err = e.compare(row, want)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (e *editor) compare(row client.Row, want expected) error {
	if want.Value != "" && !want.matches(row.Value) || want.Type != "" && want.Type != row.Type {
		return fmt.Errorf("got %s %s, want %s %s", row.Type, row.Value, want.Type, want.Value)
	}
	if !want.IsHeading {
		if err := e.checkExpression(row); err != nil {
			return err
		}
	}
	children, err := e.leaves(row)
	if err != nil || want.IsClosed {
		return err
	}
	if len(children) != len(want.Children) {
		return fmt.Errorf("got the rows %s, want %d", names(children), len(want.Children))
	}
	for _, child := range children {
		wanted, ok := want.Children[child.Name]
		if !ok { // nvim-dap has other names for lanes
			wanted, ok = want.Children[strings.NewReplacer("s0", "x", "s1", "y", "s2", "z", "s3", "w").Replace(child.Name)]
		}
		if !ok || !e.Profile.SortsRows && want.Children[child.Name].Value != wanted.Value {
			return fmt.Errorf("unexpected row %s", child.Name)
		}
		if err := e.compare(child, wanted); err != nil {
			return fmt.Errorf("%s: %w", child.Name, err)
		}
	}
	return nil
}

// leaves gives a row's children, from under any ranges.
func (e *editor) leaves(row client.Row) (leaves []client.Row, err error) {
	rows, err := e.expand(row)
	for _, child := range rows {
		inner := []client.Row{child}
		if rangeName.MatchString(child.Name) {
			if inner, err = e.leaves(child); err != nil {
				return nil, err
			}
		}
		leaves = append(leaves, inner...)
	}
	return leaves, err
}
