package headless

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
)

type breakpoint struct {
	written   string
	file      string // "" for a function
	line      int
	function  string
	condition string
	status    dapio.Breakpoint
}

// breakpoints are kept in the groups in which the protocol sets them.
type breakpoints struct{ groups [][]*breakpoint }

func parseBreakpoints(written []string, cells Cells) (*breakpoints, error) {
	all := &breakpoints{}
	for _, text := range written {
		b, err := parseBreakpoint(text)
		if err == nil {
			err = b.moveToCell(cells)
		}
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all.groups, func(group []*breakpoint) bool { return group[0].file == b.file }); i >= 0 {
			all.groups[i] = append(all.groups[i], b)
		} else {
			all.groups = append(all.groups, []*breakpoint{b})
		}
	}
	return all, nil
}

func parseBreakpoint(text string) (b *breakpoint, err error) {
	b = &breakpoint{written: text}
	// A path may hold colons, and even " if ", so the line number is what marks its end.
	for at, character := range text {
		if character != ':' {
			continue
		}
		number, condition, _ := strings.Cut(text[at+1:], " if ")
		if b.line, err = strconv.Atoi(strings.TrimSpace(number)); err == nil && at > 0 {
			b.condition = condition
			b.file, err = filepath.Abs(text[:at])
			return b, err
		}
	}
	b.function, b.condition, _ = strings.Cut(text, " if ")
	looksLikeFile := slices.Contains([]string{".py", ".cl", ".c", ".cpp"}, filepath.Ext(b.function))
	if b.function == "" || looksLikeFile || strings.ContainsAny(strings.ReplaceAll(b.function, "::", ""), ":/") || b.function[0] <= '9' {
		return nil, fmt.Errorf("a breakpoint is FILE:LINE or a function's name, not %q", text)
	}
	return b, nil
}

var inNotebook = regexp.MustCompile(`^(.*\.ipynb)(?::(\d+))?$`)

// moveToCell is for one that is written NOTEBOOK:CELL:LINE.
func (b *breakpoint) moveToCell(cells Cells) (err error) {
	parts := inNotebook.FindStringSubmatch(b.file)
	switch {
	case parts == nil:
		return nil
	case parts[2] == "":
		return fmt.Errorf("a breakpoint in a notebook is NOTEBOOK:CELL:LINE, not %q", b.written)
	case parts[1] != cells.Notebook:
		return fmt.Errorf("cannot stop at %s: that notebook is not the program", b.written)
	}
	number, _ := strconv.Atoi(parts[2]) // one that is too large names no cell
	b.file, err = cells.fileOf(number)
	return err
}

func send(c *client.Client, file string, group []*breakpoint) ([]dapio.Breakpoint, error) {
	lines, functions := []dap.SourceBreakpoint{}, []dap.FunctionBreakpoint{}
	for _, b := range group {
		lines = append(lines, dap.SourceBreakpoint{Line: b.line, Condition: b.condition})
		functions = append(functions, dap.FunctionBreakpoint{Name: b.function, Condition: b.condition})
	}
	if file == "" {
		return c.SetFunctionBreakpoints(functions)
	}
	return c.SetBreakpoints(file, lines)
}

// set fails for a breakpoint that can never bind, before any of the program has run.
func (all *breakpoints) set(c *client.Client) error {
	for _, group := range all.groups {
		statuses, err := send(c, group[0].file, group)
		if err != nil {
			return err
		}
		for i, status := range statuses {
			if group[i].status = status; status.Reason == "failed" {
				return fmt.Errorf("cannot stop at %s: %s", group[i].written, status.Message)
			}
		}
	}
	return nil
}

func (all *breakpoints) clear(c *client.Client) error {
	for _, group := range all.groups {
		if _, err := send(c, group[0].file, nil); err != nil {
			return err
		}
	}
	all.groups = nil
	return nil
}

func (all *breakpoints) update(status dapio.Breakpoint) {
	for _, b := range slices.Concat(all.groups...) {
		if b.status.Id == status.Id {
			b.status = status
		}
	}
}

func (all *breakpoints) settled(written string) bool {
	return !slices.ContainsFunc(slices.Concat(all.groups...), func(b *breakpoint) bool { return b.written == written && !b.status.Verified })
}

// unbound warns of those that bound in none of the other processes either.
func (all *breakpoints) unbound(others []*breakpoints) (warnings []string) {
	for _, b := range slices.Concat(all.groups...) {
		if !b.status.Verified && !slices.ContainsFunc(others, func(other *breakpoints) bool { return other.settled(b.written) }) {
			warnings = append(warnings, fmt.Sprintf("The breakpoint at %s was never set. %s", b.written, b.status.Message))
		}
	}
	return warnings
}
